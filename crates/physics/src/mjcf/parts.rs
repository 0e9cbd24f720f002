//! The sections of a model, read in the order in which they depend on each other.

use super::defaults::Defaults;
use super::element::Element;
use super::options::{Options, Strictness};
use super::refusal::Result;
use super::tree::Tree;
use super::{actuators, flatten};
use crate::model::Model;

pub(super) struct Parts<'a> {
    pub options: Options<'a>,
    pub defaults: Defaults<'a>,
    pub tree: Tree<'a>,
    pub model: Model,
}

impl<'a> Parts<'a> {
    pub(super) fn read(root: &Element<'a>, strictness: Strictness) -> Result<Self> {
        let (options, defaults) =
            (Options::read(root, strictness)?, Defaults::read(root, strictness)?);
        let tree = Tree::read(root, &defaults, &options)?;
        let actuators = actuators::read(root, &defaults, &tree, &options)?;
        let model = flatten::model(root, &tree, &options, actuators)?;
        Ok(Self { options, defaults, tree, model })
    }
}
