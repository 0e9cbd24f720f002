//! A user's file as a word in a link: deflated, and then in base 32, which survives a change of case.

use base32::Alphabet;
use evotab_tape::program::LONGEST_CODE;
use evotab_text::error::{Error, Result};
use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;

pub(crate) const DIGITS: Alphabet = Alphabet::Rfc4648HexLower { padding: false };

/// The value that leaves a task its own file.
pub(crate) const STANDARD: &str = "standard";

/// Files that differ only in their line ends or their byte-order mark give one text.
pub fn cleaned(text: &str) -> String {
    text.trim_start_matches('\u{feff}').trim_end().replace("\r\n", "\n").replace('\r', "\n")
}

pub fn packed(text: &str) -> String {
    // Only data makes a text longer than that, and it gains little from a slow search.
    let level = if text.len() > LONGEST_CODE { 1 } else { 9 };
    base32::encode(DIGITS, &compress_to_vec(cleaned(text).as_bytes(), level))
}

/// `file` is how the command line would name one.
pub fn unpacked(key: &str, word: &str, longest: usize, file: &str) -> Result<String> {
    let deflated = base32::decode(DIGITS, &word.to_ascii_lowercase());
    let bytes = deflated.and_then(|bytes| decompress_to_vec_with_limit(&bytes, longest).ok());
    bytes.and_then(|bytes| String::from_utf8(bytes).ok()).ok_or_else(|| {
        Error::new(format!(
            "{key} is cut short, damaged or over {longest} bytes. It takes no file's name: open \
             the file on the page, or give env={file} on the command line."
        ))
    })
}
