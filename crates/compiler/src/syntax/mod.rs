//! From a file's text to its syntax tree, with ruff's parser.

mod names;

pub use names::{Names, is_among, is_mutator};

use crate::diagnostics::{Located, located};
use evotab_tape::project::{File, MARK, code_files, code_of};
use ruff_python_ast::token::TokenKind;
use ruff_python_ast::{ModModule, PySourceType};
use ruff_python_parser::{Mode, Parsed, lexer, parse_unchecked_source};
use rustc_hash::FxHashSet;

/// This limits nested brackets, indents and operators, since the parser recurses on them.
const DEEPEST: usize = 1000;
const BRACKET: usize = 8;

/// The line on which the file nests too deeply, if it does.
fn too_deep(source: &str) -> Option<usize> {
    let (mut tokens, mut levels, mut depth, mut line) =
        (lexer::lex(source, Mode::Module), vec![0], 0, 0);
    loop {
        match tokens.next_token() {
            TokenKind::EndOfFile => return None,
            TokenKind::Lpar | TokenKind::Lsqb | TokenKind::Lbrace | TokenKind::Indent => {
                // What follows a bracket encloses it in the tree, as in a[0][1].
                *levels.last_mut()? += 1;
                levels.push(0);
                depth += BRACKET + 1;
            }
            TokenKind::Rpar | TokenKind::Rsqb | TokenKind::Rbrace | TokenKind::Dedent
                if levels.len() > 1 =>
            {
                depth -= BRACKET + levels.pop()?;
            }
            kind @ (TokenKind::Comma | TokenKind::Newline | TokenKind::Semi) => {
                depth -= std::mem::take(levels.last_mut()?);
                line += usize::from(kind == TokenKind::Newline);
            }
            TokenKind::NonLogicalNewline => line += 1,
            // A lambda's parameters have commas, which must not end its count.
            TokenKind::Lambda => depth += 1,
            TokenKind::Name
            | TokenKind::Int
            | TokenKind::Float
            | TokenKind::String
            | TokenKind::Comment => {}
            _ => (*levels.last_mut()?, depth) = (levels.last()? + 1, depth + 1),
        }
        if depth > DEEPEST {
            return Some(line);
        }
    }
}

/// Turns each line that fails at a leading `!` or `%` into a comment of the same length.
fn without_magics(source: &str, failed: &Parsed<ModModule>) -> String {
    let places: FxHashSet<usize> =
        failed.errors().iter().map(|it| it.location.start().to_usize()).collect();
    let mut text = String::new();
    for line in source.split_inclusive('\n') {
        let code = line.trim_start();
        text += &line[..line.len() - code.len()];
        match code.strip_prefix(['!', '%']).filter(|_| places.contains(&text.len())) {
            Some(rest) => text.extend(["#", rest]),
            None => text += code,
        }
    }
    text
}

/// Names a character that a web page or a word processor has put in place of a plain one.
fn mistaken_letter(letter: char) -> Option<String> {
    let (kind, advice) = match letter {
        '\u{a0}' | '\u{202f}' => ("a no-break space", "Replace each with an ordinary space"),
        '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => {
            ("an invisible character", "Type the line again")
        }
        '‘' | '’' | '“' | '”' => ("a curly quotation mark", "Use straight ones"),
        '−' | '–' | '—' => ("a long dash", "Type - for a minus sign"),
        '\0' => ("a null character", "Save the file as UTF-8"),
        _ if letter.is_whitespace() && !letter.is_ascii() => {
            ("an unusual space", "Replace each with an ordinary space")
        }
        _ => return None,
    };
    Some(format!("{kind} (U+{:04X}). {advice}", u32::from(letter)))
}

/// Parses all of a project's code as one module, in which the files' paths are comments.
pub fn parsed_project(source: &str) -> Result<Parsed<ModModule>, Located> {
    // A mistake in one file, such as an open bracket, must not be made good by the next.
    for File { text, start, .. } in code_files(source).into_iter().filter(|it| it.start > 0) {
        parsed(text).map_err(|it| Located { at: it.at + start as u32, ..it })?;
    }
    parsed(&if source.starts_with(MARK) {
        code_of(source).replace(MARK, "#")
    } else {
        source.to_owned()
    })
}

/// A notebook's lines, such as `!pip` and `%matplotlib`, are ignored.
pub fn parsed(source: &str) -> Result<Parsed<ModModule>, Located> {
    if let Some(line) = too_deep(source) {
        let at = source.split_inclusive('\n').take(line).map(str::len).sum::<usize>() as u32;
        return Err(located(at, "This is nested too deeply. Give its parts names."));
    }
    // The parser's own mode for notebooks panics on some mistakes.
    let mut parsed = parse_unchecked_source(source, PySourceType::Python);
    if !parsed.errors().is_empty() {
        parsed = parse_unchecked_source(&without_magics(source, &parsed), PySourceType::Python);
    }
    match parsed.errors().iter().min_by_key(|error| error.location.start()) {
        Some(error) => {
            let letter =
                source.get(error.location.start().to_usize()..).and_then(|it| it.chars().next());
            let why = match letter.and_then(mistaken_letter) {
                Some(advice) => format!("it has {advice}"),
                None => error.error.to_string().trim_end_matches('.').to_owned(),
            };
            let message = format!("This is not valid Python: {why}.");
            Err(located(error.location.start().to_u32(), message))
        }
        None => Ok(parsed),
    }
}
