//! An environment's entry in the registry, and the three things that it makes from its settings.

use super::spec::{EnvSpec, Observed, Parameter};
use super::vector::Factory;
use crate::render::Render;
use crate::settings::{Role, Setting, Values, choice};
use evotab_text::error::Result;
use std::sync::Arc;

choice! {
    /// The kinds of environment, as they are grouped for people. Presets refer to them by these ids.
    pub enum Family {
        Control = "Control",
        Deceptive = "Deceptive",
        Robot = "Robot",
        Box2d = "Box2D",
        Own = "Own",
        Differential = "Differential",
        Matrix = "Matrix",
        Crowd = "Crowd",
    }
}

impl Family {
    pub fn title(self) -> &'static str {
        match self {
            Self::Control => "Classic control",
            Self::Deceptive => "Deceptive",
            Self::Robot => "Robots",
            Self::Box2d => "Landing and walking",
            Self::Own => "Your own, in Python",
            Self::Differential => "Games on a surface",
            Self::Matrix => "Games with a payoff table",
            Self::Crowd => "Games of many agents",
        }
    }

    pub const fn is_game(self) -> bool {
        matches!(self, Self::Differential | Self::Matrix | Self::Crowd)
    }
}

pub struct Environment {
    pub spec: EnvSpec,
    pub factory: Factory,
    pub render: Option<Arc<dyn Render>>,
}

/// What is known before there are settings. All sizes and names come after them, from `make`.
#[derive(Debug)]
pub struct EnvEntry {
    pub id: &'static str,
    pub title: &'static str,
    pub family: Family,
    /// The task in a sentence, for a newcomer.
    pub summary: &'static str,
    pub settings: &'static [Setting],
    /// The method that does best here. For a user's task, that of a spec which sets a method's keys.
    pub method: &'static str,
    /// Settings that suit every method here, as a spec.
    pub preset: &'static str,
    pub make: fn(&Values) -> Result<Environment>,
}

impl Environment {
    pub(super) fn with_step_seconds(mut self, seconds: f32) -> Self {
        self.spec.display.step_seconds = seconds;
        self
    }
}

impl EnvEntry {
    /// Whether it stands for a user's task, for which nobody has chosen a method.
    pub fn is_users(&self) -> bool {
        [super::compiled::PYTHON.id, super::own::OWN.id].contains(&self.id)
    }

    /// Whether it is Python's slow path, which alone has more settings than a Rust program's task.
    pub(crate) fn is_stepped_outside(&self) -> bool {
        self.id == super::own::OWN.id && self.settings.len() > super::own::OWN.settings.len()
    }

    /// Adds to what `make` gave all that the tables of settings say.
    pub(crate) fn complete(&self, of_file: &[Setting], mut made: Environment) -> Environment {
        let spec = &mut made.spec;
        spec.physics.parameters.extend(self.settings.iter().chain(of_file).filter_map(|setting| {
            let role = setting.role.filter(|role| matches!(role, Role::Physical | Role::Varied))?;
            let (key, label) = (setting.key.to_owned(), setting.label.to_owned());
            Some(Parameter { key, label, varied: role == Role::Varied })
        }));
        if spec.physics.parameters.iter().filter(|it| it.varied).count() == 1 {
            let label = "Nothing else".to_owned();
            spec.physics.parameters.push(Parameter { key: String::new(), label, varied: true });
        }
        if let Some(names) = spec.physics.varied_names().filter(|_| spec.physics.shows_parameters) {
            let names = names.map(|name| format!("{}, share off", name.to_lowercase()));
            spec.observations.extend(names.map(Observed::unit));
        }
        made
    }
}
