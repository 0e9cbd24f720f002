//! A model's file, joined with the files that it includes.

use super::Xml;
use super::limits::LONGEST;
use super::limits::compiled::MOST_FILES;
use crate::refusal::Refusal;
use evotab_text::error::quoted;
use roxmltree::Node;
use std::ops::Range;

/// Gives the text of the file at a path, with the path by which it is known. The error is a sentence.
pub type Open<'a> = &'a mut dyn FnMut(&str) -> Result<(String, String), Absence>;

pub enum Absence {
    Missing,
    /// It is there, but cannot be used, for the reason in this sentence.
    Unreadable(String),
}

/// A refusal, with the path of the file that its line is in.
pub type Placed = (String, Refusal);

#[derive(Default)]
pub struct Joined {
    pub text: String,
    /// The model's own file comes first.
    pub files: Vec<String>,
    /// For each line of the text, the file that it comes from and its line there.
    origins: Vec<(usize, u32)>,
}

fn is_include(node: &Node) -> bool {
    node.has_tag_name("include")
}

/// The path of a file that `other` names.
pub(super) fn beside(other: &str, name: &str) -> String {
    let folder = other.rfind(['/', '\\']).map_or("", |end| &other[..=end]);
    let is_absolute = name.starts_with(['/', '\\']) || name.contains(':');
    if is_absolute { name.to_owned() } else { format!("{folder}{name}") }
}

impl Joined {
    pub fn of(path: &str, text: &str, open: Open) -> Result<Self, Placed> {
        let mut own = Self::default();
        own.add_file(path, text, open)?;
        if own.files.len() == 1 {
            text.clone_into(&mut own.text);
        }
        Ok(own)
    }

    /// Each piece starts a line, so that no line comes from two files.
    fn add_piece(&mut self, file: usize, text: &str, piece: Range<usize>) {
        let first = 1 + text[..piece.start].matches('\n').count() as u32;
        for (line, content) in (first..).zip(text[piece].split('\n')) {
            self.text.extend([content, "\n"]);
            self.origins.push((file, line));
        }
    }

    /// As MuJoCo does, it looks beside the model's own file, and then beside the including one.
    fn find(&self, include: Node, file: usize, open: Open) -> Result<(String, String), Placed> {
        let name = include.attribute("file").unwrap_or_default();
        let found = open(&beside(&self.files[0], name)).or_else(|first| match first {
            Absence::Missing => open(&beside(&self.files[file], name)),
            other => Err(other),
        });
        let why = match found {
            Err(Absence::Unreadable(why)) => {
                format!("cannot be used. {}", why.trim_end_matches('.'))
            }
            Err(Absence::Missing) if file == 0 => "is not beside this file".to_owned(),
            Err(Absence::Missing) => {
                format!("is neither beside this file nor beside {}", self.files[0])
            }
            Ok((path, _)) if self.files.contains(&path) => "is included twice".to_owned(),
            Ok(_) if self.files.len() > MOST_FILES => {
                format!("is past the limit of {MOST_FILES} included files")
            }
            Ok(_) if self.text.len() > LONGEST => format!("is past the limit of {LONGEST} bytes"),
            Ok(found) => return Ok(found),
        };
        let line = include.document().text_pos_at(include.range().start).row;
        let why = format!("<include> names {}, which {why}.", quoted(name));
        Err((self.files[file].clone(), Refusal { line: Some(line), why }))
    }

    /// Adds the model's own file whole, and any other without its outermost element.
    fn add_file(&mut self, path: &str, text: &str, open: Open) -> Result<(), Placed> {
        let (file, in_file) = (self.files.len(), |refusal| (path.to_owned(), refusal));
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
            let (path, text) = self.find(include, file, open)?;
            self.add_file(&path, &text, open)?;
            start = include.range().end;
        }
        self.add_piece(file, text, start..end);
        Ok(())
    }

    /// Takes a refusal of the joined text.
    pub fn placed(&self, refusal: Refusal) -> Placed {
        match refusal.line.and_then(|line| self.origins.get(line as usize - 1)) {
            Some(&(file, line)) => {
                (self.files[file].clone(), Refusal { line: Some(line), ..refusal })
            }
            None => (self.files[0].clone(), refusal),
        }
    }
}
