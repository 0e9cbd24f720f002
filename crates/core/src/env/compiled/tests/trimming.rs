//! A link holds only what training needs of a file.

use super::{SMALL, file, refusal, rewards, spec, whole_file};
use crate::run::Run;
use crate::spec::Spec;

/// It has `secret` or `4242` in each kind of place that training does not need.
const PRIVATE: &str = include_str!("private_task.txt");

fn reached(source: &str, settings: &str) -> String {
    spec(source, settings).file.as_ref().unwrap().reached.to_string()
}

#[test]
fn a_link_has_nothing_private_and_gives_the_same_run() {
    let mut run = Run::new(spec(PRIVATE, SMALL), 1);
    let link = run.finish().link;
    let shared: Spec = link.parse().unwrap();
    let text = shared.file.as_ref().unwrap().text.clone();
    assert!(!text.contains("secret") && !text.contains("4242"), "{text}");
    assert!(!link.contains("secret") && !link.contains("arg-pin"), "{link}");
    assert!(text.contains("# The mass is kept.\n        self.mass = mass  # in kg"));
    let line_of_step = |text: &str| text.lines().position(|it| it.contains("def step"));
    assert_eq!(line_of_step(&text), line_of_step(PRIVATE));
    assert_eq!(reached(&text, ""), *text);

    let mut again = Run::new(shared, 1);
    again.finish();
    assert_eq!(again.reproduced(), Some(true));
    assert_eq!(
        *Run::load(&run.save(), 1).unwrap().spec.file.clone().unwrap().text,
        *PRIVATE.trim_end()
    );
}

#[test]
fn what_no_name_shows_to_be_needed_is_kept() {
    let top =
        "G, KEY = [0.0], 'secret'\ndef fill(to):\n  to[0] = 2.0\nfill(G)\nPAYS = {'a': 1, 'b': 4}";
    let init =
        "self.grid = np.zeros((2, 2))\nself.row = self.grid[0]\nself.row[1] = 8\nself.key = KEY";
    let text =
        reached(&whole_file(top, init, "", "r = G[0] + sum(PAYS.values()) + self.grid.sum()"), "");
    assert!(!text.contains("secret"), "{text}");
    assert_eq!(rewards(&spec(&text, ""), &[0.0]), [15.0]);
}

#[test]
fn an_argument_that_leads_to_what_was_left_out_is_refused() {
    for step in [
        "if self.mode == 'hard':\n  r = 2",
        "r = 0 if self.mode == 'easy' else a * 2",
        "r = {'easy': 0, 'hard': 2}.get(self.mode, 1)",
        "if self.mode == 'easy':\n  return self.x, r, False, False, {}\nr = 2",
    ] {
        let source = whole_file("", "self.mode = mode", "", step)
            .replace("__init__(self)", "__init__(self, mode='easy')");
        assert_eq!(rewards(&spec(&source, "arg-mode=hard"), &[1.0]), [2.0]);
        assert!(
            refusal(&reached(&source, ""), "arg-mode=hard").contains("left out of the link"),
            "{step}"
        );
    }
}

#[test]
fn comments_do_not_make_another_file() {
    let essence = |step| spec(&file("", step), "").file.as_ref().unwrap().essence;
    assert_eq!(essence("r = a"), essence("\n# Why.\nr = a  # How."));
    assert_ne!(essence("r = a"), essence("r = -a"));
}
