//! Repairs for text that a user pastes or types, which mail, chat and editors may have changed.
//! Text that evotab wrote itself never comes here.

use percent_encoding::percent_decode_str;

/// What mail, chat and analytics tools add to links.
const TRACKING: &[&str] = &[
    "fbclid", "gclid", "gbraid", "wbraid", "dclid", "msclkid", "yclid", "twclid", "ttclid",
    "igshid", "igsh", "si", "mc-cid", "mc-eid", "mkt-tok", "-ga", "-gl", "-hsenc", "-hsmi", "ref",
    "ref-src",
];

/// Undoes what an HTML sanitiser makes of a link. HTML reads `&para` and `&cent` as entities even
/// without a semicolon, and two of our keys start so.
pub fn without_entities(text: &str) -> String {
    // An ampersand is often escaped once more than the rest.
    let decoded =
        html_escape::decode_html_entities(&text.replace("&amp;", "&")).replace('\u{a0}', " ");
    decoded.replace("¶meters", "&parameters").replace("¢re-", "&centre-")
}

/// The spec within a whole link, with the wear of being passed around undone.
fn unwrapped(text: &str) -> String {
    let mut text = text.to_owned();
    // Redirecting services encode a link again, and so do some editors.
    for _ in 0..3 {
        text = without_entities(&percent_decode_str(&text).decode_utf8_lossy().to_lowercase());
    }
    text.retain(|c| !matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}'));
    let spec = match (text.rsplit_once('#'), text.split_once('?')) {
        (Some((_, fragment)), _) => fragment,
        (None, Some((address, query))) if !address.contains('=') => query,
        _ => &text,
    };
    let wrapping = |c: char| c.is_whitespace() || "<>()[]{}\"'`“”‘’«»*_.,;:!?/。".contains(c);
    spec.trim_matches(wrapping).to_owned()
}

fn is_tracking(part: &str) -> bool {
    let key = part.split_once('=').map(|(key, _)| key.trim().replace('_', "-"));
    key.is_some_and(|key| key.starts_with("utm-") || TRACKING.contains(&key.as_str()))
}

/// The spec as evotab would have written it, in lower case.
pub(super) fn repaired(text: &str) -> String {
    let spec = unwrapped(text);
    // A shared link's checksum makes it safe to close up the gaps that wrapping left in it.
    // In a typed spec, that would silently turn `hidden=8 8` into 88.
    let closed: String = spec.split_whitespace().collect();
    let is_shared = closed.split('&').any(|part| part.starts_with("v="));
    let parts = if is_shared { &closed } else { &spec }.split(['&', '?']);
    parts.filter(|part| !is_tracking(part)).collect::<Vec<_>>().join("&")
}

#[cfg(test)]
mod tests {
    use crate::settings::pairs::Pairs;

    #[test]
    fn only_pasted_text_is_repaired() {
        let text = "ref=a&arg-b=%41&arg-c=end.";
        assert_eq!(Pairs::read(text).unwrap().to_string(), "arg-b=a&arg-c=end");
        assert_eq!(Pairs::written(text).unwrap().to_string(), text);
    }
}
