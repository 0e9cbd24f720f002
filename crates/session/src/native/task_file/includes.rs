//! A model's file, joined with the files that it includes.

use super::text_of;
use crate::native::blame;
use evotab_core::settings::source::cleaned;
use evotab_physics::mjcf::{self, Refusal, Xml};
use evotab_text::error::{Error, Result, quoted};
use roxmltree::Node;
use std::ops::Range;
use std::path::{Path, PathBuf};

const MOST_FILES: usize = 64;

#[derive(Default)]
struct Joined {
    text: String,
    /// The model's own file comes first.
    files: Vec<PathBuf>,
    /// For each line of the text, the file that it comes from and its line there.
    origins: Vec<(usize, u32)>,
}

fn is_include(node: &Node) -> bool {
    node.has_tag_name("include")
}

impl Joined {
    /// Each piece starts a line, so that no line comes from two files.
    fn add_piece(&mut self, file: usize, text: &str, piece: Range<usize>) {
        let first = 1 + text[..piece.start].matches('\n').count() as u32;
        for (line, content) in (first..).zip(text[piece].split('\n')) {
            self.text.extend([content, "\n"]);
            self.origins.push((file, line));
        }
    }

    /// As MuJoCo does, it looks beside the model's own file, and then beside the including one.
    fn find(&self, include: Node, file: usize) -> Result<PathBuf> {
        let name = include.attribute("file").unwrap_or_default();
        let places = [0, file].map(|index| self.files[index].with_file_name(name));
        let why = match places.into_iter().find(|place| place.is_file()) {
            None if file == 0 => "is not beside this file".to_owned(),
            None => format!("is neither beside this file nor beside {}", self.files[0].display()),
            Some(path) if self.files.contains(&path) => "is included twice".to_owned(),
            Some(_) if self.files.len() > MOST_FILES => {
                format!("is past the limit of {MOST_FILES} included files")
            }
            Some(path) => return Ok(path),
        };
        let line = include.document().text_pos_at(include.range().start).row;
        let why = format!("<include> names {}, which {why}.", quoted(name));
        Err(blame(&self.files[file], Refusal { line: Some(line), why }))
    }

    /// Adds the model's own file whole, and any other without its outermost element.
    fn add_file(&mut self, path: &Path, text: &str) -> Result<()> {
        let (file, in_file) = (self.files.len(), |refusal| blame(path, refusal));
        self.files.push(path.to_owned());
        let xml = Xml::mended(text).map_err(in_file)?;
        let document = xml.document().map_err(in_file)?;
        let (text, root) = (document.input_text(), document.root_element());
        let inside = root.first_element_child().zip(root.last_element_child());
        let inside = inside.map_or(0..0, |(first, last)| first.range().start..last.range().end);
        let Range { mut start, end } = if file == 0 { 0..text.len() } else { inside };
        let is_outermost = |node: &Node| !node.ancestors().skip(1).any(|it| is_include(&it));
        for include in root.descendants().skip(1).filter(is_include).filter(is_outermost) {
            self.add_piece(file, text, start..include.range().start);
            let other = self.find(include, file)?;
            self.add_file(&other, &cleaned(&text_of(&other, mjcf::LONGEST)?))?;
            start = include.range().end;
        }
        self.add_piece(file, text, start..end);
        Ok(())
    }

    fn blame(&self, refusal: Refusal) -> Error {
        match refusal.line.and_then(|line| self.origins.get(line as usize - 1)) {
            Some(&(file, line)) => {
                blame(&self.files[file], Refusal { line: Some(line), ..refusal })
            }
            None => blame(&self.files[0], refusal),
        }
    }
}

/// The text of a model that may be trained, with each `include` replaced by that file's contents.
pub(super) fn whole_model(path: &Path) -> Result<String> {
    let (own, mut joined) = (cleaned(&text_of(path, mjcf::LONGEST)?), Joined::default());
    joined.add_file(path, &own)?;
    let text = if joined.files.len() == 1 { &own } else { &joined.text };
    mjcf::read(text).map_err(|refusal| joined.blame(refusal))?;
    Ok(text.clone())
}
