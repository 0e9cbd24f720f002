//! Reads MuJoCo's MJCF into a [`Model`]. `schema.rs` lists what is read and what is known to leave
//! the motion alone. Anything else is refused by name and line.

mod actuators;
pub mod compiled;
mod conflicts;
mod contacts;
mod defaults;
mod element;
mod geoms;
pub mod includes;
mod inertia;
mod limits;
pub mod models;
mod options;
mod parts;
mod pose;
mod schema;
mod survey;
#[cfg(test)]
mod tests;
mod tree;
mod trim;
mod xml;

use crate::model::Model;
pub use crate::refusal::Refusal;
use crate::refusal::Result;
pub(crate) use contacts::mixed;
use defaults::Defaults;
use element::Element;
pub use limits::{LONGEST, MOST_JOINTS, compiled as compiled_limits};
use options::Strictness;
use parts::Parts;
use survey::Survey;
pub use xml::Xml;

const NOT_PLANAR: &str = "is a free joint, but this task's robot must move in one plane. A robot in 3D \
    needs a task in Python";

/// A model as far as it could be built, which may be enough only to play a stored policy on it.
pub struct Reading {
    pub model: Model,
    /// The attribute `model` of its outermost element.
    pub name: String,
    /// Why it may not be trained.
    pub objection: Option<Refusal>,
    /// How its steps knowingly differ from MuJoCo's, in a sentence.
    pub departure: Option<String>,
}

/// Calls `finish` with the root, the survey, the parts, and any objection to them.
fn with_parts<T>(
    text: &str,
    finish: impl for<'a> FnOnce(&Element<'a>, &Survey<'a>, Parts<'a>, Option<Refusal>) -> Result<T>,
) -> Result<T> {
    let xml = Xml::mended(text)?;
    let document = xml.document()?;
    let root = Element::bare(document.root_element());
    if root.tag() != "mujoco" {
        return Err(root.refusal("is not <mujoco>, with which an MJCF file starts"));
    }
    if let Some(node) = document.descendants().find(|node| node.has_tag_name("include")) {
        let include = Element::bare(node);
        let file = evotab_text::error::quoted(include.text("file").unwrap_or_default());
        return Err(include.refusal(&format!(
            "needs the file {file}, which was not given. Paste its contents in its place"
        )));
    }
    let survey = Survey::of(schema::PLANAR, &root, &Defaults::read(&root, Strictness::AsMujoco)?);
    let is_free = |node: &roxmltree::Node| {
        node.has_tag_name("freejoint")
            || node.has_tag_name("joint") && node.attribute("type") == Some("free")
    };
    let mut in_bodies =
        document.descendants().filter(|it| it.ancestors().any(|it| it.has_tag_name("worldbody")));
    let free = in_bodies.find(is_free).map(|node| Element::bare(node).refusal(NOT_PLANAR));
    match (Parts::read(&root, Strictness::AsMujoco), free.or(survey.objection())) {
        (Ok(parts), objection) => finish(&root, &survey, parts, objection),
        (Err(refusal), objection) => {
            // A part that was not understood is the likelier cause, as a free joint is of no joint.
            let cause = objection.unwrap_or(refusal);
            let parts = Parts::read(&root, Strictness::Forgiving).map_err(|_| cause.clone())?;
            finish(&root, &Survey::of(schema::PLANAR, &root, &parts.defaults), parts, Some(cause))
        }
    }
}

pub fn reading(text: &str) -> Result<Reading> {
    with_parts(text, |root, _, Parts { model, options, .. }, objection| {
        let name = root.text("model").unwrap_or_default().trim().to_owned();
        Ok(Reading { model, name, objection, departure: options.departure() })
    })
}

/// A model that may be trained.
pub fn read(text: &str) -> Result<Model> {
    let Reading { model, objection, .. } = reading(text)?;
    objection.map_or(Ok(model), Err)
}

/// One of evotab's own models, which may have a free joint.
pub fn built_in(text: &str) -> Result<Model> {
    let xml = Xml::mended(text)?;
    let document = xml.document()?;
    Ok(Parts::read(&Element::bare(document.root_element()), Strictness::BuiltIn)?.model)
}

/// The model for the planar or the spatial engine, if one of them has all that the text asks for.
pub(crate) fn plain(text: &str) -> Option<Model> {
    let xml = Xml::mended(text).ok()?;
    let document = xml.document().ok()?;
    let root = Element::bare(document.root_element());
    let parts = Parts::read(&root, Strictness::BuiltIn).ok()?;
    Survey::of(schema::PLANAR, &root, &parts.defaults).objection().is_none().then_some(parts.model)
}

/// The text with only what training and its picture use. It reads to the same model.
pub fn trimmed(text: &str) -> Result<String> {
    with_parts(text, |root, survey, parts, _| trim::trimmed(root, &parts, survey))
}
