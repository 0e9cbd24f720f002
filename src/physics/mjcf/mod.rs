//! Reads MuJoCo's MJCF, for models that move in one plane. What does not affect the motion is
//! skipped, and anything else that is not understood is refused by name and line.

mod actuators;
mod contacts;
mod element;
mod flatten;
mod geoms;
mod inertia;
mod limits;
mod options;
mod plane;
mod space;
#[cfg(test)]
mod tests;
mod tree;
mod weights;

use super::model::Model;
use crate::error::{Error, Result};
use element::{Defaults, Element};
use limits::MOST_NODES;
pub(crate) use limits::{LONGEST, MOST_JOINTS};
use options::Options;
use roxmltree::{Document, ParsingOptions};
use tree::Tree;

const READ: &[&str] = &["compiler", "option", "default", "worldbody", "actuator", "contact"];
const SKIPPED: &[&str] = &["asset", "visual", "statistic", "size", "sensor", "custom", "keyframe"];

pub(crate) fn document(text: &str) -> Result<Document<'_>> {
    if text.len() > LONGEST {
        let size = text.len();
        return Err(Error::new(format!("The model has {size} bytes; the limit is {LONGEST}.")));
    }
    let options = ParsingOptions { nodes_limit: MOST_NODES, ..ParsingOptions::default() };
    Document::parse_with_options(text, options).map_err(|error| match error {
        roxmltree::Error::NodesLimitReached => {
            Error::new(format!("The model has over {MOST_NODES} tags, comments and gaps."))
        }
        error => Error::new(format!("The model is not well-formed XML: {error}.")),
    })
}

pub(crate) fn read(text: &str) -> Result<Model> {
    let document = document(text)?;
    let root = Element::bare(document.root_element());
    if root.tag() != "mujoco" {
        return Err(root.refusal("is not <mujoco>, with which an MJCF file starts"));
    }
    if let Some(node) = document.descendants().find(|node| node.has_tag_name("include")) {
        let include = Element::bare(node);
        let file = crate::error::quoted(include.text("file").unwrap_or_default());
        return Err(include.refusal(&format!(
            "needs the file {file}, which was not given. Paste its contents in its place"
        )));
    }
    for section in
        root.children().filter(|it| !READ.contains(&it.tag()) && !SKIPPED.contains(&it.tag()))
    {
        if ["tendon", "equality", "deformable", "extension"].contains(&section.tag()) {
            section.allow_children(&[])?;
        } else {
            return Err(section.unsupported());
        }
    }
    let (options, defaults) = (Options::read(&root)?, Defaults::read(&root)?);
    let tree = Tree::read(&root, &defaults, &options)?;
    let actuators = actuators::read(&root, &defaults, &tree, &options)?;
    flatten::model(&root, &tree, &options, actuators)
}
