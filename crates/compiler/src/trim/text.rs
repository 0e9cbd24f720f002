//! Writes a file without its cuts. Every line keeps its number, so that errors name the same lines.

use super::slice::{Cut, Cuts, blocks};
use super::{LEFT_OUT, RAISE};
use evotab_tape::project::{MARK, code_of};
use ruff_python_ast::token::TokenKind;
use ruff_python_ast::{ModModule, PySourceType, Stmt};
use ruff_python_parser::{Parsed, parse_unchecked_source};
use ruff_text_size::{Ranged, TextRange, TextSize};
use std::hash::{DefaultHasher, Hash, Hasher};

struct Writer<'a> {
    source: &'a str,
    cuts: &'a Cuts,
    edits: Vec<(TextRange, &'static str)>,
    /// Where each statement begins, and whether the comments on the lines above it are kept.
    starts: Vec<(TextSize, bool)>,
    /// The statements that are kept and have no block, with the comments inside them.
    whole: Vec<TextRange>,
}

impl Writer<'_> {
    fn line_start(&self, at: TextSize) -> TextSize {
        TextSize::new(self.source[..at.to_usize()].rfind(['\n', '\r']).map_or(0, |it| it + 1) as u32)
    }

    fn line_end(&self, at: TextSize) -> TextSize {
        let rest = &self.source[at.to_usize()..];
        at + TextSize::new(rest.find(['\n', '\r']).unwrap_or(rest.len()) as u32)
    }

    fn begins_its_line(&self, at: TextSize) -> bool {
        let before = &self.source[TextRange::new(self.line_start(at), at)];
        before.trim_matches([' ', '\t', '\u{feff}']).is_empty()
    }

    /// Cuts a statement, with the rest of its line unless that is another statement.
    fn cut(&mut self, statement: TextRange, instead: &'static str) {
        let rest = TextRange::new(statement.end(), self.line_end(statement.end()));
        let after = self.source[rest].trim_start_matches([' ', '\t']);
        let is_last = after.is_empty() || after.starts_with('#');
        let end = if is_last { rest.end() } else { statement.end() };
        self.edits.push(match instead {
            "" if is_last && self.begins_its_line(statement.start()) => {
                (TextRange::new(self.line_start(statement.start()), end), "")
            }
            "" => (TextRange::new(statement.start(), end), "pass"),
            _ => (TextRange::new(statement.start(), end), instead),
        });
    }

    fn block(&mut self, block: &[Stmt], is_top: bool, in_function: bool) {
        let cut_of = |it: &Stmt| {
            let cut = self.cuts.all.get(&it.range()).copied();
            cut.filter(|&it| matches!(it, Cut::Statement | Cut::Unreached))
        };
        let cuts: Vec<_> = block.iter().map(cut_of).collect();
        let is_emptied = !is_top && cuts.iter().all(|it| *it == Some(Cut::Statement));
        for (index, (statement, cut)) in block.iter().zip(cuts).enumerate() {
            self.starts.push((statement.start(), cut.is_none() && in_function));
            match (cut, &blocks(statement)[..]) {
                (Some(Cut::Unreached), _) => self.cut(statement.range(), RAISE),
                (Some(_), _) => {
                    self.cut(statement.range(), if is_emptied && index == 0 { "pass" } else { "" })
                }
                (None, []) => self.whole.push(statement.range()),
                (None, inner) => {
                    let in_function = in_function || statement.is_function_def_stmt();
                    inner.iter().for_each(|it| self.block(it, false, in_function));
                }
            }
        }
    }

    /// A comment on a line of its own belongs to the statement below it, if it is indented like that.
    /// One in or after a statement may speak of a part that is left out.
    fn keeps(&self, comment: TextRange) -> bool {
        let around = self.whole.partition_point(|it| self.line_end(it.end()) <= comment.start());
        if let Some(statement) = self.whole.get(around).filter(|it| it.start() < comment.start()) {
            return !self.cuts.all.keys().any(|it| statement.contains_range(*it));
        }
        let column = |at| at - self.line_start(at);
        let next = self.starts.get(self.starts.partition_point(|it| it.0 < comment.start()));
        !self.begins_its_line(comment.start())
            || next.is_some_and(|it| it.1 && column(it.0) == column(comment.start()))
    }
}

pub fn written(source: &str, parsed: &Parsed<ModModule>, cuts: &Cuts) -> String {
    let mut writer =
        Writer { source, cuts, edits: Vec::new(), starts: Vec::new(), whole: Vec::new() };
    writer.block(&parsed.syntax().body, true, false);
    for comment in
        parsed.tokens().iter().filter(|it| it.kind() == TokenKind::Comment).map(Ranged::range)
    {
        if !source[comment].starts_with(MARK) && !writer.keeps(comment) {
            let before = source[..comment.start().to_usize()].trim_end_matches([' ', '\t']);
            let start = TextSize::new(before.len() as u32);
            writer.edits.push((TextRange::new(start, comment.end()), ""));
        }
    }
    let mut edits = writer.edits;
    edits.extend(cuts.all.iter().filter_map(|(&range, cut)| match cut {
        Cut::Value => Some((range, LEFT_OUT)),
        Cut::Entry => Some((range, "")),
        Cut::Default => Some((range, "=LEFT_OUT")),
        Cut::Statement | Cut::Unreached => None,
    }));
    edits.sort_by_key(|it| (it.0.start(), std::cmp::Reverse(it.0.end())));
    let (mut text, mut from) = (String::new(), 0);
    for (range, instead) in edits {
        let Some(kept) = source.get(from..range.start().to_usize()) else { continue };
        let breaks: String = source[range].matches(['\n', '\r']).collect();
        // Outside brackets, the rest of a statement must not begin a line.
        let [open, close] =
            if instead == LEFT_OUT && !breaks.is_empty() { ["(", ")"] } else { [""; 2] };
        let last_line = source[range].rsplit_once('\n').map_or("", |it| it.1);
        let indent = if last_line.trim().is_empty() { last_line } else { "" };
        text.extend([kept, open, instead, &breaks, indent, close]);
        from = range.end().to_usize();
    }
    text += &source[from..];
    text.trim_end().to_owned()
}

/// A hash of a project's code and data, without the code's comments and layout.
pub fn code_hash(source: &str) -> u64 {
    let (code, mut hasher) = (code_of(source), DefaultHasher::new());
    let parsed = parse_unchecked_source(&code.replace(MARK, "#"), PySourceType::Python);
    // A single file has no data, and keeps the hash that earlier releases stored with its runs.
    source[code.len()..].lines().for_each(|it| it.hash(&mut hasher));
    for token in parsed.tokens().iter().filter(|it| !it.kind().is_trivia()) {
        let is_layout =
            matches!(token.kind(), TokenKind::Newline | TokenKind::Indent | TokenKind::Dedent);
        (token.kind(), if is_layout { "" } else { &source[token.range()] }).hash(&mut hasher);
    }
    hasher.finish()
}
