//! The sections of a model, read in the order in which they depend on each other.

use super::defaults::Defaults;
use super::element::Element;
use super::options::{Options, Strictness};
use super::tree::Tree;
use super::{actuators, contacts};
use crate::Engine;
use crate::model::{Integrator, Model};
use crate::refusal::Result;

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
        if options.opt.integrator == Integrator::ImplicitFast && options.opt.has_fluid() {
            return Err(options.element.bad("integrator", "but a fluid needs Euler or RK4"));
        }
        let mut model = Model {
            opt: options.opt,
            bodies: tree.bodies.clone(),
            joints: tree.joints.clone(),
            actuators,
            geoms: Vec::new(),
            floor: None,
            floor_contacts: Vec::new(),
            pairs: Vec::new(),
            simple_slider: tree.simple_slider(),
        };
        contacts::add_to(&mut model, root, &tree)?;
        // A model that no engine takes is refused here, so that the forgiving reading gets its turn.
        let model = Engine::new(model)?.model;
        Ok(Self { options, defaults, tree, model })
    }
}
