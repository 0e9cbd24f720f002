//! What cannot be compiled is refused with its line.

use super::{HEAD, file, refusal, spec};
use crate::run::Run;
use crate::settings::source::packed;
use crate::spec::Spec;

/// Of the first line that `file` is given for `step`, when `reset` has none.
const STEP: usize = HEAD + 4;

#[test]
fn every_line_that_training_needs_is_named_at_once() {
    let step = "import scipy.integrate as si, time, pygame\nself.x = si.quad(abs, 0, a)[0]\n\
                self.screen = pygame.display.set_mode(np.fft.fft(a))\nr = time.time() + np.linalg.norm(np.kron(action, action))";
    let lines = [
        format!(
            "Line {}: scipy.integrate.quad is not supported. Only solve_ivp and odeint are.",
            STEP + 1
        ),
        format!("Line {}: numpy.kron is not supported.", STEP + 3),
        format!(
            "Line {}: time.time is not supported. A run cannot read the clock. Count steps.",
            STEP + 3
        ),
    ];
    assert_eq!(refusal(&file("", step), ""), lines.join("\n"));
}

#[test]
fn what_is_not_followed_is_never_guessed_at() {
    for (reset, step, cause) in [
        ("self.s = np.zeros(2)", "mystery(self.s)\nr = self.s[0]", "mystery is not defined"),
        (
            "self.s = np.zeros(2)",
            "np.add(self.s, a, out=self.s)\nr = self.s[0]",
            "takes no argument out",
        ),
        ("self.s = np.zeros(2)", "self.s.put(0, a)\nr = self.s[0]", "ndarray.put is not supported"),
        (
            "self.s = self.t = np.zeros(2)",
            "self.s += a\nr = self.t[0]\nself.s = self.t = self.s * 2",
            "may also go by another name",
        ),
        ("self.d = {}", "self.d[int(a)] = 1\nr = len(self.d)", "keys must be known"),
        (
            "self.s = np.zeros(1)",
            "self.s = np.append(self.s, a)\nr = self.s.sum()",
            "shape must be known",
        ),
        ("", "for item in mystery:\n  r += 1", "mystery is not defined"),
        ("", "try:\n  mystery()\nexcept Exception:\n  r = 1", "mystery is not defined"),
        ("", "xs = [1, 2, 3]\nfor x in xs:\n  xs.remove(x)", "changes the length of the list"),
        ("", "r = np.zeros(int(abs(a))).sum()", "shape must be known"),
        ("", "r = sum(x for x in (yield))", "yield and await"),
        ("", "r = [1, 2][int(a)]", "IndexError"),
        ("", "assert a < 8, f'too hard: {a}'", "AssertionError: too hard: …."),
        ("", "r = a[\nb = ??a]", "not valid Python"),
        ("", "r = self.missing", "Task has no attribute missing"),
        ("", "if a > 0:\n  y = 1\nr = y", "y has no value on this path"),
        ("", "v = mystery()\nif v > 0:\n  pass\nelif v < -1:\n  r = 1", "mystery is not defined"),
        (
            "",
            "pairs = zip([1], [a])\nr = len(list(pairs)) + len(list(pairs))",
            "used a second time",
        ),
        (
            "self.s = np.zeros(9)",
            "self.s[: int(abs(a)) + 1][0] = 1\nr = self.s[0]",
            "is not supported",
        ),
        (
            "self.p = []",
            "own = [a]\nself.p += [own, own]\nself.p = self.p[-2 * (a > 0) - 2 :]\nself.p[0][0] += 1\nr = self.p[1][0]",
            ".copy()",
        ),
        ("", "r\u{a0}= 1", "it has a no-break space (U+00A0)"),
        ("", "r = −1", "it has a long dash"),
        ("", "r = (1 +", "This is not valid Python"),
    ] {
        let message = refusal(&file(reset, step), "");
        assert!(message.starts_with("Line ") && message.contains(cause), "{step}: {message}");
    }
}

#[test]
fn what_is_endless_or_huge_is_refused() {
    let doubling: String = (0..60).map(|_| "t = (t, t)\n").collect();
    for (step, cause) in [
        ("while True:\n  pass", "too long"),
        ("while a > -100:\n  a += 1e-9", "does not end within"),
        ("while True:\n  a += 1\n  if a < -100:\n    break", "does not end within"),
        ("for _ in range(10**12):\n  r += a", "does not end within"),
        ("xs = []\nwhile True:\n  xs.append([0] * 1000)", "never ends"),
        ("f = lambda n: f(n + 1)\nr = f(0)", "too deep"),
        ("f = lambda x: 1 if x < 0 else f(x - 1) + f(x - 2)\nr = f(a)", "too deep"),
        ("r = np.zeros((10**6, 10**6)).sum()", "at most 100,000 elements"),
        ("r = len([0] * 10**10)", "at most 100,000 elements"),
        ("s = 'ab'\nwhile True:\n  s += s", "never ends"),
        ("r = 9**9**9", "too large"),
        (&format!("t = a\n{doubling}r = np.sum(t)"), "at most 100,000 elements"),
        ("xs = [1]\nxs.append(xs)\nr = np.sum(xs)", "too deep"),
        (&format!("r = {}1{}", "(".repeat(5000), ")".repeat(5000)), "nested too deeply"),
        (&format!("r = 1{}", " + a".repeat(30_000)), "nested too deeply"),
        (&"#".repeat(3_000_000), "2000000 bytes"),
    ] {
        let message = refusal(&file("", step), "");
        assert!(message.contains(cause), "{}: {message}", &step[..step.len().min(80)]);
    }
    let bomb = format!("env=Python&source={}", packed(&"#".repeat(50_000_000)));
    assert!(bomb.parse::<Spec>().unwrap_err().to_string().contains("over 2000000 bytes"));
}

#[test]
fn an_exception_that_only_training_meets_stops_the_run_with_its_line() {
    let source =
        file("", "self.x += a\nr = a\nif self.x > 400:\n  raise ValueError('off the map')");
    let summary = Run::new(spec(&source, "horizon=60&iterations=500&test=4"), 2).finish();
    assert_eq!(summary.error, Some(format!("Line {}: ValueError: off the map.", STEP + 3)));
    assert!(summary.iterations < 500 && !summary.solved);
}

#[test]
fn a_picture_that_cannot_be_drawn_is_only_a_caution() {
    let source = file("", "") + "    def draw(self):\n        return [{'blob': 1}]";
    assert!(
        matches!(&spec(&source, "").cautions()[..], [only] if only.message.contains("draw is not shown"))
    );
}
