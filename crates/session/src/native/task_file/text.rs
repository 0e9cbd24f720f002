//! The text of a task's file.

use crate::native::blame;
use evotab_text::error::Result;
use std::fs::File;
use std::io::Read;
use std::path::Path;

/// It refuses a file of over `longest` bytes without reading it all.
pub(super) fn text_of(path: &Path, longest: usize) -> Result<String> {
    let (mut bytes, unreadable) = (Vec::new(), |error| blame(path, error));
    let file = File::open(path).map_err(unreadable)?;
    (&file).take(longest as u64 + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    // Neither Python nor XML may hold a zero byte, and in UTF-16 every second byte of them is one.
    if bytes.contains(&0) {
        return Err(blame(
            path,
            "The file is not UTF-8 text. It is probably UTF-16, which Windows also calls Unicode. \
             Save it again as UTF-8.",
        ));
    }
    if bytes.len() > longest {
        // A pipe has no size.
        let size =
            Some(file.metadata().map_err(unreadable)?.len()).filter(|it| *it > longest as u64);
        let size = size.map_or(format!("over {longest}"), |size| size.to_string());
        return Err(blame(path, format!("The file has {size} bytes; the limit is {longest}.")));
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
