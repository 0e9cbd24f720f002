//! A user's model as a word in a link: deflated, and then in base 32, which survives a change of case.

use crate::error::{Error, Result};
use crate::physics::mjcf::{self, LONGEST};
use data_encoding::BASE32_DNSSEC;
use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;

/// The value of `model` that leaves a task its own.
pub(crate) const STANDARD: &str = "standard";

/// Files that differ only in their line ends or their byte-order mark give one word.
/// It fails if the model cannot be read.
pub(crate) fn packed(mjcf: &str) -> Result<String> {
    let text = mjcf.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    mjcf::read(&text)?;
    Ok(BASE32_DNSSEC.encode(&compress_to_vec(text.trim_end().as_bytes(), 9)))
}

pub(crate) fn unpacked(word: &str) -> Result<String> {
    let deflated = BASE32_DNSSEC.decode(word.as_bytes()).ok();
    let bytes = deflated.and_then(|bytes| decompress_to_vec_with_limit(&bytes, LONGEST).ok());
    bytes.and_then(|bytes| String::from_utf8(bytes).ok()).ok_or_else(|| {
        Error::new(
            "model is cut short or damaged. It takes no file's name: open the file on the page, \
             or give env=FILE.xml on the command line.",
        )
    })
}
