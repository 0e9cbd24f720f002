//! The library's edge cases, each with what CPython and NumPy 2 give.

use crate::env::compiled::tests::{HEAD, file, refusal, rewards, spec};
use crate::run::Run;

/// Of the first line that `file` is given for `step`, when `reset` has none.
const STEP: usize = HEAD + 4;

fn check(cases: &[(&str, &str, [f32; 3])]) {
    for (reset, step, wanted) in cases {
        let found = rewards(&spec(&file(reset, step), "horizon=3"), &[1.0, 2.0, -3.0]);
        assert_eq!(found, wanted, "{step}");
    }
}

#[test]
fn infinities_and_nans_are_treated_as_numpy_does() {
    #[rustfmt::skip]
    check(&[
        ("", "r = np.isclose(a, np.inf) + 10 * math.isclose(a, math.inf) + 100 * math.isclose(a * math.inf, math.inf)", [100.0, 100.0, 0.0]),
        ("", "r = np.argmax([1.0, np.sqrt(a), 2.0]) + 10 * np.argmin([1.0, np.sqrt(a), 0.0])", [22.0, 22.0, 11.0]),
        ("", "r = np.sort([np.sqrt(a), 5, 0])[1] > 4", [0.0, 0.0, 1.0]),
        ("", "r = np.isnan(np.sign(np.log(a))) + 2 * np.isnan(np.median([np.log(a), 1, 2]))", [0.0, 0.0, 3.0]),
        ("", "r = np.isinf(1 / np.float64(a - 1)) + 2 * np.isinf(np.log2(a - 2)) + np.int64(7) // int(a + 3)", [2.0, 3.0, 0.0]),
        ("", "v = np.sqrt([a])\nr = np.array_equal(v, v)", [1.0, 1.0, 0.0]),
    ]);
}

#[test]
fn views_and_copies_are_numpys() {
    #[rustfmt::skip]
    check(&[
        ("self.s = np.zeros(2)", "b = np.array(self.s, copy=False)\nb += a\nr = self.s[0]", [1.0, 3.0, 0.0]),
        ("self.s = np.array(0.0)", "old = self.s\nself.s += a\nr = self.s - old + old", [1.0, 3.0, 0.0]),
        ("", "m = np.zeros((2, 3))\nm.ravel()[0] = a\nm.T.ravel()[1] = 7\nm[0, ::2].ravel()[1] = 100\nr = m.sum()", [1.0, 2.0, -3.0]),
        ("", "m = np.zeros((2, 3))\nm[:, :2].reshape(2, 1, 2)[0] = a\nt = m.T * 1\nt.ravel()[0] = 50\nr = t.sum()", [2.0, 4.0, -6.0]),
        ("", "m = np.arange(3.0)\nb = c = m[m > a]\nb += 1\nr = c.sum() + 10 * m.sum()", [33.0, 30.0, 36.0]),
        ("", "m = np.eye(2)\nd = np.diag(m)\nm += a\nr = d[0]", [2.0, 3.0, -2.0]),
        ("self.p = self.q = frozenset({0})", "self.p |= {int(a)}\nr = len(self.p) - len(self.q)", [1.0, 2.0, 3.0]),
        ("", "d = {'x': 1}\nvalues = d.values()\nd['y'] = a\nr = sum(values)", [2.0, 3.0, -2.0]),
    ]);
}

#[test]
fn dtypes_are_numpys() {
    #[rustfmt::skip]
    check(&[
        ("", "v = np.array([a], np.float32)\nr = (v.dtype == np.float32) + 2 * ((v * 0.1).dtype == 'float32') + 4 * ((v * np.float64(1)).dtype == float)", [7.0; 3]),
        ("", "r = float(np.float32(a) + 1e-9) == a", [1.0; 3]),
        ("", "v = np.zeros(1, np.float32)\nv[0] = a / 10\nr = (float(v[0]) == a / 10) + 2 * (v[0] == a / 10)", [2.0; 3]),
        ("", "v = np.array([True, a > 1])\nr = v @ v", [1.0; 3]),
        ("", "r = np.array([100, int(a)], np.int8) @ np.array([2, 1], np.int8)", [-55.0, -54.0, -59.0]),
        ("", "r = np.zeros(1, np.int32).dtype == np.int64", [0.0; 3]),
    ]);
}

#[test]
fn arguments_and_digits_are_pythons() {
    #[rustfmt::skip]
    check(&[
        ("", "r = round(a * 0.35, 1) * 10 + round(a * 25, -1)", [23.0, 57.0, -90.0]),
        ("", "r = np.diff([1, a, 9, 0], 2)[0] + np.eye(2, 3).size", [14.0, 12.0, 22.0]),
        ("", "r = 'ab'.startswith(('x', 'a')) + 2 * isinstance(deque(), list) + 4 * issubclass(bool, (str, int))", [5.0; 3]),
        ("", "r = a * list({5, 1, 3})[0]", [1.0, 2.0, -3.0]),
        ("", "r = (np.sum(np.full(10, a / 10)) == a) + 2 * (math.fsum([a / 10] * 10) == a)", [3.0, 3.0, 2.0]),
    ]);
}

#[test]
fn what_the_library_cannot_follow_is_refused() {
    for (step, cause) in [
        ("r = np.sum(action, 0, np.int64)", "takes 2 arguments, not 3"),
        ("r = np.var([a, 1], None, np.float32)", "takes 2 arguments, not 3"),
        ("r = np.divide(a, 2, where=a > 0)", "where needs out"),
        ("r = np.array({a, 1.0}).size", "Put list() round it"),
        ("k = 1\nlate = (x * k for x in (1, 2))\nk = a\nr = sum(late)", "items only now"),
        ("r = sum(at * x for at, x in enumerate({30, 2, 17}))", "order of a set"),
        ("with np.errstate(divide='raise'):\n  r = a", "cannot be made to raise"),
    ] {
        let message = refusal(&file("", step), "");
        assert!(message.starts_with("Line ") && message.contains(cause), "{step}: {message}");
    }
}

#[test]
fn what_raises_in_python_is_named_with_its_line() {
    for (step, cause) in [
        ("r = 1 / int(a)", "ZeroDivisionError"),
        ("r = a % max(0.0, a)", "ZeroDivisionError"),
        ("r = max(0.0, a) ** -1", "ZeroDivisionError"),
        ("r = 1 / max(0.0, action[0])", "divides by zero"),
        ("r = math.sqrt(a)", "ValueError: math domain error"),
        ("r = math.log(a)", "ValueError: math domain error"),
        ("r = math.acos(a)", "ValueError: math domain error"),
        ("r = min(1, math.exp(100 * a))", "OverflowError"),
        ("r = min(1, 10.0 ** (100 * a))", "OverflowError"),
        ("r = int(np.sqrt(a))", "ValueError: NaN"),
        ("r = math.floor(np.exp(100 * a))", "OverflowError: infinity"),
        ("r = a**0.5", "complex"),
        ("self.x = 1 / int(a)", "ZeroDivisionError"),
        ("r = {'x': a}['speed']", "KeyError: 'speed'"),
        ("d = {1: 2}; del d[int(a)]", "KeyError"),
        ("pair = (1, 2); pair[0] = a", "TypeError"),
        ("v = np.zeros(1, int); v += a; r = v[0]", "TypeError"),
    ] {
        let message = refusal(&file("", step), "");
        let is_named = message.starts_with(&format!("Line {STEP}: "));
        assert!(is_named && message.contains(cause), "{step}: {message}");
    }
}

#[test]
fn what_is_guarded_or_not_needed_raises_nothing() {
    #[rustfmt::skip]
    check(&[
        ("", "r = math.sqrt(a * 2) if a > 1 else 0", [0.0, 2.0, 0.0]),
        ("", "info = {'root': math.sqrt(a), 'ratio': 1 / int(a)}\nr = a", [1.0, 2.0, -3.0]),
        ("", "r = np.where(a > 1, np.sqrt(a * 2), 7)", [7.0, 2.0, 7.0]),
    ]);
}

#[test]
fn a_root_that_only_training_takes_of_a_negative_number_stops_the_run() {
    let source = file("", "self.x += a\nr = a - 1e-3 * math.sqrt(400 - self.x)");
    let summary = Run::new(spec(&source, "horizon=60&iterations=500&test=4"), 2).finish();
    let wanted = format!("Line {}: In sqrt: ValueError: math domain error.", STEP + 1);
    assert_eq!(summary.error, Some(wanted));
}
