//! Reads recordings, and models as a project would hold them.

use evotab_physics::mesh::{ENDINGS, digested};
use evotab_physics::mj_model::MjModel;
use evotab_physics::mjcf::compiled;
use evotab_physics::mjcf::includes::Absence;
use serde_json::Value;

/// A few random models, with MuJoCo's arrays and steps.
pub const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/fixtures/models.jsonl");

pub fn lines(path: &str) -> Vec<Value> {
    let text = std::fs::read_to_string(path).expect("the recording is there");
    text.lines().map(|it| serde_json::from_str(it).expect("it is JSON")).collect()
}

fn open(path: &str) -> Result<(String, String), Absence> {
    let bytes = std::fs::read(path).map_err(|_| Absence::Missing)?;
    let text = match ENDINGS.iter().any(|it| path.to_lowercase().ends_with(it)) {
        true => digested(path, &bytes).map_err(Absence::Unreadable)?,
        false => String::from_utf8_lossy(&bytes).into_owned(),
    };
    Ok((path.to_owned(), text))
}

pub fn from_text(path: &str, text: &str) -> Result<MjModel, String> {
    compiled::read(path, text, &mut open).map(|it| it.model).map_err(|all| {
        let causes: Vec<_> = all.iter().take(3).map(|it| &*it.1.why).collect();
        format!("{} causes: {}", all.len(), causes.join(" "))
    })
}

pub fn from_path(path: &str) -> Result<MjModel, String> {
    from_text(path, &open(path).map_err(|_| "Its file is missing.")?.1)
}
