//! The mazes of Lehman and Stanley, "Abandoning objectives: evolution through the search for
//! novelty alone" (2011), and one for users to draw.

mod layouts;
mod robot;
mod walls;

pub(crate) use layouts::{DRAWN, HARD, MEDIUM};
