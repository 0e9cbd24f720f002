//! What reports call a task. A user's own goes by its class's name, or its model's.

use super::Experiment;
use crate::env::compiled::{PYTHON, SHAPED_CAR, SOURCE};
use crate::env::mountain_car::CONTINUOUS;
use crate::settings::Value;
use crate::settings::source::STANDARD;

const LONGEST_NAME: usize = 60;

impl Experiment {
    /// None for a built-in task, and for a template as it came.
    pub fn own_name(&self) -> Option<String> {
        let id = self.entry.id;
        let told = |name: &str| {
            let name: String =
                name.chars().filter(|it| !it.is_control()).take(LONGEST_NAME).collect();
            match name.trim() {
                name if name.is_empty() || name == id => format!("{id} (edited)"),
                name => name.to_owned(),
            }
        };
        let model = self.task.env.display.model_name.as_deref().map(told);
        let Some(file) = &self.file else { return model };
        let is_template =
            matches!(self.values.get(SOURCE.key), Some(Value::Word(word)) if **word == *STANDARD);
        if is_template && id != PYTHON.id {
            return None;
        }
        if !self.is_wrapped() {
            return Some(told(&file.class));
        }
        Some(format!("{}({})", told(&file.class), self.base_name()))
    }

    /// The name of the task beneath a wrapper.
    pub fn base_name(&self) -> String {
        if self.entry.id == SHAPED_CAR.id {
            return CONTINUOUS.id.to_owned();
        }
        let mut unwrapped = self.clone();
        unwrapped.file = None;
        unwrapped.task_name()
    }

    /// The task's name as a paper or a table would write it, such as `CartPole-v1`.
    pub fn task_name(&self) -> String {
        self.own_name().unwrap_or_else(|| self.entry.id.to_owned())
    }

    /// The task's name as a heading would write it.
    pub fn task_title(&self) -> String {
        self.own_name().unwrap_or_else(|| self.entry.title.to_owned())
    }
}
