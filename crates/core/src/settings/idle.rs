//! Homework's rules, which only the page heeds. Whoever types one elsewhere expects it to steer the run.

use super::pairs::Pairs;
use evotab_text::error::{Error, Result};

const LENGTH: &str = "it is a rule of homework. Use iterations to say how far a run trains. A \
    comparison takes a budget for all its arms, which is --steps or --episodes on the command line";
const GOAL: &str = "it is a rule of homework, and neither ends a run nor changes its verdict. A \
    task of your own states its target as reward_threshold, and a comparison takes threshold";

const KEYS: [(&str, &str); 3] = [("budget", LENGTH), ("unit", LENGTH), ("target", GOAL)];

/// For a run's spec that is trained away from the page. A link that the page made may have them.
/// Text that cannot be read passes, since its reader says what is wrong.
pub fn refuse_idle_keys(text: &str) -> Result<()> {
    let Ok(pairs) = Pairs::read(text) else { return Ok(()) };
    let has = |key: &str| pairs.get(key).is_some();
    let has_address = text.contains('#') || text.contains("://");
    // The page spells out the controls of all homework.
    let is_homework = has("controls") && (has("budget") || has("target"));
    let is_run = pairs.get("kind").is_none_or(|kind| kind == "run");
    if has_address || has("v") || has("fp") || is_homework || !is_run {
        return Ok(());
    }
    let idle = KEYS.iter().filter(|(key, _)| has(key) && !(*key == "unit" && has("budget")));
    let lines: Vec<_> =
        idle.map(|(key, why)| format!("{key} has no effect here: {why}.")).collect();
    if lines.is_empty() { Ok(()) } else { Err(Error::new(lines.join("\n"))) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_rule_of_homework_is_refused_when_typed_and_passes_in_a_link() {
        for key in ["budget", "unit", "target"] {
            let typed = format!("env=CartPole&{key}=1");
            let refusal = refuse_idle_keys(&typed).unwrap_err().to_string();
            assert!(refusal.starts_with(&format!("{key} has no effect")), "{refusal}");
            for link in [format!("https://example.org/#{typed}"), format!("v=1&{typed}&fp=0")] {
                assert!(refuse_idle_keys(&link).is_ok(), "{link}");
            }
        }
        assert!(refuse_idle_keys("env=CartPole&controls=all-run&budget=9&unit=steps").is_ok());
        assert!(refuse_idle_keys("kind=comparison&env=CartPole&budget=9").is_ok());
    }
}
