//! Reads MJCF into an [`MjModel`], as MuJoCo's own compiler does. `schema.rs` lists what is read.

mod actuators;
mod assets;
mod bodies;
mod constants;
mod couplings;
mod departures;
mod frames;
mod geoms;
mod keyframes;
mod masses;
mod schema;
mod sensors;
mod tendons;
mod trim;

use super::defaults::Defaults;
use super::element::Element;
use super::includes::{Joined, Open, Placed};
use super::limits::compiled::MOST_OTHERS;
use super::options::{Options, Strictness};
use super::survey::Survey;
use super::{Xml, tree};
use crate::fields::{Field, Per};
use crate::mj_model::MjModel;
use crate::model::Integrator;
use crate::refusal::{Refusal, Result};
use assets::Assets;
use evotab_text::error::quoted;
pub use trim::without_looks;

/// The flags that the general engine follows. `schema.rs` has those that must keep their default.
const FLAGS: &str = "constraint contact limit frictionloss equality gravity eulerdamp filterparent \
                     clampctrl multiccd";

const MOST_REFUSALS: usize = 500;

/// A model, with the files that it came from.
pub struct Compiled {
    pub model: MjModel,
    /// Its text, with the included files in their places.
    pub joined: String,
    /// The meshes and height fields that were opened, by their paths, and whether the physics needs each.
    pub assets: Vec<(String, bool)>,
}

struct Reader<'a> {
    root: Element<'a>,
    compiler: Element<'a>,
    options: Options<'a>,
    defaults: Defaults<'a>,
    assets: Assets<'a>,
    model: MjModel,
    /// The element of each joint and of each geom.
    joints: Vec<Element<'a>>,
    geoms: Vec<Element<'a>>,
    /// Each body's frame in the world at `qpos0`.
    frames: Vec<frames::Placement>,
    /// The names of the tendons.
    tendons: Vec<&'a str>,
    /// What is wrong with the parts that could be passed over, so that all causes are given at once.
    refusals: Vec<Refusal>,
}

impl<'a> Reader<'a> {
    /// The children of all sections with this tag.
    fn listed(&self, section: &'a str) -> Vec<Element<'a>> {
        self.root.children_named(section).flat_map(|it| it.children()).collect()
    }

    /// Adds something with a name, if there is room for it, and gives its index.
    fn add_named(&mut self, per: Per, element: &Element, most: usize) -> Result<usize> {
        tree::check_room(
            element,
            self.model.count(per),
            most,
            &format!("<{}> elements", element.tag()),
        )?;
        let name = element.name().filter(|it| !it.is_empty());
        if name.is_some_and(|name| self.model.names(per).iter().any(|it| it == name)) {
            return Err(element.bad("name", "which an earlier one has too"));
        }
        Ok(self.model.add_named(per, name))
    }

    fn add_other(&mut self, per: Per, element: &Element) -> Result<usize> {
        self.add_named(per, element, MOST_OTHERS)
    }

    /// The index of what an attribute names.
    fn find(&self, element: &Element, key: &str, per: Per) -> Result<usize> {
        let name = element.text(key).ok_or_else(|| element.refusal(&format!("needs {key}")))?;
        let found = self.model.names(per).iter().position(|it| it == name && !name.is_empty());
        let kind = format!("{per:?}").to_lowercase();
        found.ok_or_else(|| element.bad(key, &format!("but no {kind} has that name")))
    }

    /// Notes what is wrong with a part, and goes on unless there are more causes than anyone would read.
    fn pass_over(&mut self, outcome: Result<()>) -> Result<()> {
        match outcome {
            Err(refusal) if self.refusals.len() < MOST_REFUSALS => self.refusals.push(refusal),
            other => return other,
        }
        Ok(())
    }

    fn is_implicit(&self) -> bool {
        matches!(self.options.opt.integrator, Integrator::Implicit | Integrator::ImplicitFast)
    }

    fn read_options(&mut self) -> Result<()> {
        let (Options { opt, element, .. }, model) = (&self.options, &mut self.model);
        let integrator = match opt.integrator {
            Integrator::Euler => 0.0,
            Integrator::Rk4 => 1.0,
            Integrator::Implicit => 2.0,
            Integrator::ImplicitFast => 3.0,
        };
        let is_elliptic = element.choice("cone", &["pyramidal", "elliptic"])? == "elliptic";
        for (field, value) in [
            (Field::Timestep, opt.timestep),
            (Field::Integrator, integrator),
            (Field::Cone, is_elliptic.into()),
            (Field::Impratio, opt.impratio),
            (Field::Density, opt.density),
            (Field::Viscosity, opt.viscosity),
        ] {
            model.push(field, &[value]);
        }
        model.push(Field::Gravity, &opt.gravity);
        model.push(Field::Wind, &element.all("wind", [0.0; 3])?);
        model.push(Field::Magnetic, &element.all("magnetic", [0.0, -0.5, 0.0])?);
        let flags = self.root.children_named("option").flat_map(|it| it.children_named("flag"));
        for flags in flags {
            for flag in FLAGS.split_whitespace().filter(|it| flags.text(it).is_some()) {
                model.disabled.retain(|it| *it != flag);
                let is_off = flags.choice(flag, &["enable", "disable"])? == "disable";
                model.disabled.extend(is_off.then_some(flag));
            }
        }
        model.departures.extend(self.options.departure());
        Ok(())
    }

    fn read(&mut self, open: Open) -> Result<()> {
        self.model.name = self.root.text("model").unwrap_or_default().trim().to_owned();
        self.read_options()?;
        self.read_assets(open)?;
        self.read_bodies()?;
        let matrix = self.add_constants()?;
        self.read_contacts()?;
        self.read_tendons(&matrix)?;
        self.read_equalities()?;
        self.read_actuators(&matrix)?;
        self.read_sensors()?;
        self.model.add_data();
        self.read_keyframes()?;
        self.check_collisions()
    }
}

/// Gives what could be read and the causes against it, or only causes if there is no model at all.
fn read_joined(
    joined: &Joined,
    open: Open,
) -> std::result::Result<(Compiled, Vec<Refusal>), Vec<Refusal>> {
    let alone = |refusal| vec![refusal];
    let xml = Xml::mended(&joined.text).map_err(alone)?;
    let document = xml.document().map_err(alone)?;
    let root = Element::bare(document.root_element());
    if root.tag() != "mujoco" {
        return Err(alone(root.refusal(&match root.tag() {
            "robot" => "starts a URDF file. Load it in MuJoCo and save it as MJCF".to_owned(),
            _ => format!("is not {}, with which an MJCF file starts", quoted("<mujoco>")),
        })));
    }
    let defaults = Defaults::read(&root, Strictness::General).map_err(alone)?;
    let refusals = Survey::of(schema::GENERAL, &root, &defaults).objections();
    let options = match Options::read(&root, Strictness::General) {
        Ok(options) => options,
        Err(refusal) => return Err([refusals, vec![refusal]].concat()),
    };
    let (compiler, assets) = (root.merged("compiler"), Assets::of(joined));
    let (joints, geoms, frames, tendons) = Default::default();
    let model = MjModel::empty();
    let mut reader = Reader {
        root,
        compiler,
        options,
        defaults,
        assets,
        model,
        joints,
        geoms,
        frames,
        tendons,
        refusals,
    };
    let outcome = reader.read(open);
    let Reader { model, assets, mut refusals, .. } = reader;
    refusals.extend(outcome.err());
    refusals.sort_by(|a, b| (a.line, &a.why).cmp(&(b.line, &b.why)));
    refusals.dedup();
    Ok((Compiled { model, joined: joined.text.clone(), assets: assets.opened() }, refusals))
}

/// Reads the model whose own file has this path and this text. It fails with every cause that it finds.
pub fn read(path: &str, text: &str, open: Open) -> std::result::Result<Compiled, Vec<Placed>> {
    let joined = Joined::of(path, text, open).map_err(|it| vec![it])?;
    match read_joined(&joined, open) {
        Ok((compiled, refusals)) if refusals.is_empty() => Ok(compiled),
        Ok((_, all)) | Err(all) => Err(all.into_iter().map(|it| joined.placed(it)).collect()),
    }
}

/// The model as far as it can be read, even if it is refused. Its arrays may be incomplete.
pub fn outline(path: &str, text: &str, open: Open) -> Option<MjModel> {
    Some(read_joined(&Joined::of(path, text, open).ok()?, open).ok()?.0.model)
}
