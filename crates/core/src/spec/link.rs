//! What makes a spec a shared link: the version before it and the two hashes after it.

use super::corrections::{FIRST_VERSION, VERSION};
use crate::fingerprint::Fingerprint;
use crate::settings::pairs::Pairs;
use evotab_text::error::{Cause, Error, Result, quoted};
use xxhash_rust::xxh64::xxh64;

/// What a link says of its own result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Claim {
    /// A typed spec claims nothing.
    None,
    /// The settings are no longer those that the fingerprint was taken from.
    Edited,
    Fingerprint(Fingerprint),
}

/// `v`, and the two fields of `fp`.
pub struct Seal {
    pub version: u32,
    checksum: u32,
    fingerprint: Fingerprint,
}

/// Over only the keys that a link spells out, so that a key added later leaves it unchanged.
fn checksum(version: u32, mut parts: Vec<String>) -> u32 {
    parts.sort_unstable();
    xxh64(parts.join("&").as_bytes(), version.into()) as u32
}

fn hex(text: &str, digits: usize) -> Option<u64> {
    let whole = text.len() == digits && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    u64::from_str_radix(text, 16).ok().filter(|_| whole)
}

fn cut(what: &str) -> Error {
    let advice = "Ask for it again, or copy all of it.";
    Error::of(Cause::CutLink, format!("This link was cut: {what}. {advice}"))
}

impl Seal {
    /// Takes `v` and `fp` out of the pairs; none if they are a typed spec.
    pub fn take(pairs: &mut Pairs) -> Result<Option<Self>> {
        let (version, seal) = match (pairs.take("v"), pairs.take("fp")) {
            (None, None) => return Ok(None),
            (None, Some(_)) => return Err(cut("its start, such as v=1, is missing")),
            (Some(version), seal) => (version, seal.unwrap_or_default()),
        };
        let version = match version.parse::<u32>() {
            Ok(known @ FIRST_VERSION..=VERSION) => known,
            Ok(newer) if newer > VERSION => return Err(Error::newer("link", newer, VERSION)),
            _ if version.is_empty() => VERSION,
            _ => {
                let found = quoted(&version);
                return Err(Error::new(format!(
                    "v must be from {FIRST_VERSION} to {VERSION}, not {found}."
                )));
            }
        };
        let fields =
            seal.split_once('-').and_then(|(first, second)| hex(first, 8).zip(hex(second, 16)));
        let (checksum, fingerprint) = fields.ok_or_else(|| cut("it does not end in a whole fp"))?;
        Ok(Some(Self { version, checksum: checksum as u32, fingerprint: Fingerprint(fingerprint) }))
    }

    /// `parts` are the link's own `key=value` parts, in their canonical spelling.
    pub fn claim(&self, parts: Vec<String>) -> Claim {
        if checksum(self.version, parts) == self.checksum {
            Claim::Fingerprint(self.fingerprint)
        } else {
            Claim::Edited
        }
    }
}

/// `parts` are what the checksum covers.
pub fn sealed(version: u32, body: &str, parts: Vec<String>, fingerprint: Fingerprint) -> String {
    format!("v={version}&{body}&fp={:08x}-{fingerprint}", checksum(version, parts))
}

/// Whether a whole link's address leads only to the computer that it is on.
pub fn is_local(link: &str) -> bool {
    let address = link.split('#').next().unwrap_or_default().to_ascii_lowercase();
    let Some((scheme, rest)) = address.split_once("://") else { return false };
    let place = rest.split(['/', '?']).next().unwrap_or_default();
    let host = place.rsplit_once(':').filter(|it| !it.1.ends_with(']')).map_or(place, |it| it.0);
    let number = host.trim_matches(['[', ']']).parse::<std::net::IpAddr>();
    scheme == "file"
        || host.rsplit('.').next() == Some("localhost")
        || number.is_ok_and(|it| it.is_loopback() || it.is_unspecified())
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_an_address_of_this_computer_is_local() {
        let is_local = |address: &str| super::is_local(&format!("{address}#v=1&env=LQR"));
        for own in
            ["127.0.0.1:8080/", "LOCALHOST/a", "a.localhost:1", "[::1]:80/", "[::1]", "0.0.0.0"]
        {
            assert!(is_local(&format!("http://{own}")), "{own}");
        }
        assert!(is_local("file:///run.html"));
        for other in ["", "https://localhost.example/", "http://127.example/", "http://10.0.0.1/"] {
            assert!(!is_local(other), "{other}");
        }
    }
}
