//! Finds an evotab link in one cell or line, among other text such as a remark or HTML.

use evotab_core::settings::pairs::Pairs;
use evotab_text::error::{Error, Result};

/// Whatever is left of a link has one of these, whichever its version.
const SIGNS: [&str; 6] = ["#v=", "env=", "kind=", "fp=", "env%3d", "fp%3d"];

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || "\"'<>()[],;|“”".contains(c))
}

fn link_in(word: &str) -> Option<&str> {
    let lower = word.to_ascii_lowercase();
    let sign = SIGNS.iter().filter_map(|sign| lower.find(sign)).min();
    let sign = sign.or(lower.starts_with("v=").then_some(0))?;
    // Inside a redirecting service's address, that service's own keys come after the link.
    let end = lower[sign..].find("fp%3d").and_then(|at| Some(at + lower[sign + at..].find('&')?));
    Some(&word[lower[..sign].find("http").unwrap_or(0)..end.map_or(word.len(), |end| sign + end)])
}

pub(super) fn has_link(text: &str) -> bool {
    words(text).any(|word| link_in(word).is_some())
}

/// The first link, or else the first address, which may be all that is left of one.
pub(super) fn first(text: &str) -> Option<&str> {
    let address = || {
        let word = words(text).find(|word| word.contains("://"))?;
        Some(&word[word.find("http").unwrap_or(0)..])
    };
    words(text).find_map(link_in).or_else(address)
}

/// What two spellings of one link have in common.
fn identity(link: &str) -> String {
    let fingerprint = Pairs::read(link).ok().and_then(|mut pairs| pairs.take("fp"));
    fingerprint.unwrap_or_else(|| link.to_owned())
}

/// The one link that was handed in. None if the text holds nothing like a link.
pub(super) fn only_link(text: &str) -> Option<Result<String>> {
    // A course site may show a link shortened, beside the whole one.
    let is_whole = |link: &&str| !link.contains('…') && !link.contains("...");
    let mut whole = words(text).filter_map(link_in).filter(is_whole);
    let link = whole.next().or_else(|| first(text))?;
    let own = identity(link);
    Some(if !has_link(link) {
        Err(Error::new("It is another site's link, or was cut before its settings."))
    } else if whole.any(|other| identity(other) != own) {
        Err(Error::new("Several different links were handed in."))
    } else {
        Ok(link.to_owned())
    })
}
