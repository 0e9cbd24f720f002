//! `env=robot.xml`: the one place where a spec names a file. A shared link never does.

use super::files;
use super::reporting::{CliResult, Failure};
use crate::env::robot::{USUAL_BASE, check_base, source};
use crate::physics::mjcf;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

const MOST_FILES: usize = 64;

/// It stops just past the limit, which the model's reader then names.
fn text_of(path: &Path) -> CliResult<String> {
    let mut bytes = Vec::new();
    let read = File::open(path)
        .and_then(|file| file.take(mjcf::LONGEST as u64 + 1).read_to_end(&mut bytes));
    read.map_err(|error| files::blame(path, error))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// With each `include` replaced by that file's contents, on one line, so that an error's line holds.
fn whole_model(path: &Path) -> CliResult<String> {
    let (mut text, mut included) = (text_of(path)?, Vec::<PathBuf>::new());
    loop {
        let document = mjcf::document(&text).map_err(|error| files::blame(path, error))?;
        let Some(include) = document.descendants().find(|node| node.has_tag_name("include")) else {
            break;
        };
        let other = path.with_file_name(include.attribute("file").unwrap_or_default());
        if included.contains(&other) || included.len() == MOST_FILES {
            return Err(files::blame(
                &other,
                format!("It is included twice, or after {MOST_FILES} others."),
            ));
        }
        let part = text_of(&other)?;
        let parsed = mjcf::document(&part).map_err(|error| files::blame(&other, error))?;
        let elements = parsed.root_element().children().filter(|node| node.is_element());
        let contents: String =
            elements.map(|node| part[node.range()].replace(['\r', '\n'], " ")).collect();
        let place = include.range();
        let line_ends = "\n".repeat(text[place.clone()].matches('\n').count());
        text.replace_range(place, &(contents + &line_ends));
        included.push(other);
    }
    Ok(text)
}

/// Puts each model file's contents in place of its name. An arm's keys keep their letter.
pub(super) fn read_into(spec: &mut String) -> CliResult {
    let pairs = spec.split('&').filter_map(|part| part.split_once('='));
    let pairs: Vec<_> =
        pairs.map(|(key, value)| (key.trim().to_lowercase(), value.trim())).collect();
    let is_file =
        |value: &str| [".xml", ".mjcf"].iter().any(|ending| value.to_lowercase().ends_with(ending));
    let is_named =
        |(key, value): &(String, &str)| (key == "env" || key.ends_with(".env")) && is_file(value);
    if spec.contains("://")
        || pairs.iter().any(|(key, _)| key == "fp" || key == "v")
        || !pairs.iter().any(is_named)
    {
        return Ok(());
    }
    let value_of = |wanted: &str| pairs.iter().find(|(key, _)| key == wanted).map(|pair| pair.1);
    let mut parts = Vec::new();
    for part in spec.split('&') {
        let (key, value) = part.split_once('=').unwrap_or((part, ""));
        let pair = (key.trim().to_lowercase(), value.trim());
        if is_named(&pair) {
            let (arm, path) = (pair.0.trim_end_matches("env"), Path::new(pair.1));
            let base = value_of(&format!("{arm}base")).or(value_of("base")).unwrap_or(USUAL_BASE);
            let base = check_base(base).map_err(Failure::from)?;
            let model =
                source::packed(&whole_model(path)?).map_err(|error| files::blame(path, error))?;
            parts.push(format!("{arm}env={base}&{arm}model={model}"));
        } else if pair.0 != "base" && !pair.0.ends_with(".base") {
            parts.push(part.to_owned());
        }
    }
    *spec = parts.join("&");
    Ok(())
}
