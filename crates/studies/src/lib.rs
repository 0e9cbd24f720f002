//! What is made of many runs, or drawn from one: comparisons, robustness studies, homework and charts.

pub mod bundle;
pub mod compare;
pub mod homework;
pub mod plot;
