//! What the top level leaves behind, and what would last from one episode into the next.

use super::{refusal, rewards, spec, whole_file};

#[test]
fn state_that_outlives_an_episode_is_refused_by_name() {
    #[rustfmt::skip]
    let cases = [
        ("", "self.n = 0", "self.n += 1", "r = self.n", "self.n"),
        ("", "self.fuel = 5.0", "", "self.fuel -= a\nr = self.fuel", "self.fuel"),
        ("N = 0", "", "global N\nN += 1", "r = N", "N"),
        ("", "Task.n = 0", "Task.n += 1", "r = self.n", "Task.n"),
        ("", "", "self.n = getattr(self, 'n', 0) + 1", "r = self.n", "self.n"),
        ("", "", "self.k = hasattr(self, 'n')", "self.n = 1\nr = self.k", "self.n"),
        ("", "self.d = {}", "self.k = len(self.d)", "self.d['seen'] = 1\nr = self.k", "self.d"),
        ("", "self.n = 0", "self.n += 1\nself.k = np.random.default_rng(self.n).random()", "r = self.k", "self.n"),
        ("START = np.zeros(2)", "", "self.at = START", "self.at += 1\nr = self.at[0]", "START"),
        ("", "self.past = deque(maxlen=5)", "self.level = sum(self.past)", "self.past.append(1.0)\nr = self.level", "self.past"),
        ("", "self.n = self.level = 0", "self.n += 1", "r = self.level\nif self.n > 99:\n  self.level = 1", "self.n"),
        ("class Coin:\n  taken = False", "self.coins = [Coin()]", "", "r = self.coins[0].taken\nself.coins[0].taken = True", "self.coins[…].taken"),
    ];
    for (top, init, reset, step, name) in cases {
        let source = whole_file(top, init, reset, step);
        let message = refusal(&source, "");
        assert!(
            message.contains(&format!(": {name} lasts from one episode into the next")),
            "{message}"
        );
        spec(&source, "new-object=on");
    }
    let drawn = whole_file("", "self.goal = random.random()", "", "r = self.goal");
    assert!(refusal(&drawn, "").starts_with("Line 9: Python draws this once"));
    spec(&drawn, "new-object=on");
}

#[test]
fn state_that_is_put_back_or_never_needed_is_taken() {
    #[rustfmt::skip]
    let cases = [
        ("self.log, self.count = [], 0", "self.count += 1", "self.log.append(a)\nr = 2"),
        ("self.s = np.ones(2)", "self.s[:] = 1", "self.s = self.s + a\nr = self.s[0]"),
        ("self.h = []", "self.h.clear()", "self.h.append(a)\nr = 2 * len(self.h)"),
        ("self.h = deque(maxlen=2)", "for _ in range(2):\n  self.h.append(1.0)", "self.h.append(a)\nr = sum(self.h)"),
        ("", "self.t = 0", "r = self.last if self.t else 2\nself.last, self.t = a, 1"),
        ("self.reset()", "self.k = 0\nwhile self.k < 0.5:\n  self.k = np.random.rand()", "r = 2 * (self.k > 0)"),
        ("self.rng = np.random.default_rng(3)", "self.k = self.rng.random()", "r = 2 * (self.k < 1)"),
        ("", "self.rng = np.random.default_rng(random.randrange(10**6))", "r = 2 * (self.rng.random() < 1)"),
    ];
    for (init, reset, step) in cases {
        let spec = spec(&whole_file("", init, reset, step), "");
        assert_eq!((rewards(&spec, &[1.0]), spec.cautions()), (vec![2.0], vec![]), "{step}");
    }
}

#[test]
fn nothing_that_could_change_a_live_value_is_passed_over() {
    #[rustfmt::skip]
    let cases = [
        ("P = np.zeros((2, 2))\nnp.fill_diagonal(P, 2.0)", "r = P[1, 1]", "fill_diagonal is not supported"),
        ("from config import load\nP = {'g': 0.0}\nload(P)", "r = P['g']", "config.load is not supported"),
        ("G = 0.5\nfrom config import *", "r = G", "the project has no config"),
        ("G = 0.5\nglobals().update(G=2)", "r = G", "globals is not defined"),
        ("import timeit\nG = 0\ndef set_up():\n  global G\n  G = 1\ntimeit.timeit(set_up)", "r = G", "timeit.timeit is not supported"),
        ("import tool\nclass C:\n  g = 0\ntool.configure(C)", "r = C.g", "tool.configure is not supported"),
        ("P = [0]\ndef fill(to):\n  to[0] = 1\n  yield\nfill(P)", "r = P[0]", "yield and await"),
        ("class C:\n  g = 0\n  def fit(self):\n    yield\n    self.g = 5\nc = C()\nc.fit()", "r = c.g", "yield and await"),
        ("import json\nclass C:\n  g = 0\nc = C()\nvars(c).update(json.loads(''))", "r = c.g", "json.loads is not supported"),
        ("", "s = np.zeros(2)\ns.base[0] = a\nr = s[0]", "ndarray.base is not supported"),
        ("import cv2", "s = np.zeros((2, 2))\ncv2.circle(s, (0, 0), 1, 1)\nr = s[0, 0]", "cv2.circle is not supported"),
        ("class C:\n  g = 0\n  def __getattribute__(self, name):\n    return 1", "r = C().g", "__getattribute__"),
    ];
    for (top, step, cause) in cases {
        let message = refusal(&whole_file(top, "", "", step), "");
        assert!(message.starts_with("Line ") && message.contains(cause), "{top}: {message}");
    }
    let script = "P = np.eye(2)\nimport stable_baselines3 as sb3, tool\nsb3.PPO('Mlp', kwargs=P)\nprint(np.linalg.eigvals(P))\ntool.use([1])";
    assert_eq!(rewards(&spec(&whole_file(script, "", "", "r = P[0, 0]"), ""), &[0.0]), [1.0]);
}

#[test]
fn a_fixed_seed_never_gives_other_numbers_than_pythons() {
    for (top, reset) in [
        ("np.random.seed(0)\nP = np.random.gamma(2)", "self.p = P"),
        ("import tool\nnp.random.seed(0)\ntool.shuffle()\nP = np.random.rand()", "self.p = P"),
        ("import os", "self.p = np.random.default_rng(int(os.environ['SEED'])).random()"),
        ("", "super().reset(seed=4)\nself.np_random.poisson(2)\nself.p = self.np_random.normal()"),
        ("", "random.seed(random.randrange(3))\nself.p = random.random()"),
        (
            "",
            "np.random.seed(1)\nself.p = np.random.rand(2)[1] if random.random() < 0.5 else 0\nself.p += np.random.rand()",
        ),
    ] {
        for settings in ["", "new-object=on"] {
            let message = refusal(&whole_file(top, "", reset, "r = self.p"), settings);
            assert!(message.contains("come from a fixed seed"), "{message}");
        }
    }
}

#[test]
fn data_from_a_fixed_seed_has_pythons_own_numbers() {
    #[rustfmt::skip]
    let cases = [
        ("np.random.seed(0)", "100 + np.cumsum(np.random.randn(60))[59]", 104.6000377332758),
        ("np.random.seed(7)", "np.random.rand(700)[699] + np.random.uniform(2, 5) + np.random.exponential(2)", 6.55016999725104),
        ("G = np.random.RandomState(3)", "G.randint(0, 50, 9) @ np.arange(9) + G.choice(7) + G.randint(4, 5) + G.lognormal()", 693.3210685559449),
        ("G = np.random.RandomState(3)", "G.permutation(9) @ np.arange(9) + G.choice(9, 3, replace=False)[2] + G.choice(3, p=[0.2, 0.3, 0.5]) + G.rand()", 141.69482365272847),
        ("G = np.random.default_rng(42)", "G.random(3)[2] + G.integers(1, 99, 5) @ np.arange(5) + G.uniform(1, 2) + G.integers(10)", 358.6197376219018),
        ("G = np.random.default_rng(2**40 + 1)", "G.permutation(9) @ np.arange(9) + G.choice([3, 5, 9]) + G.choice(3, p=[0.2, 0.3, 0.5])", 151.0),
        ("G = np.random.default_rng(5)", "np.sum(G.normal(size=3000) * np.linspace(0, 1, 3000))", 46.70966398789694),
        ("G = np.random.default_rng(459)", "np.abs(G.standard_normal(40)).max() + G.random()", 4.185137610363295),
        ("random.seed(1)", "random.random() + random.gauss(0, 1) + random.gauss(1, 2) + random.expovariate(2)", -0.5227274765510683),
        ("G = random.Random(2**33)\nS = list(range(9))\nG.shuffle(S)", "S[2] + 10 * G.randint(1, 6) + G.choice([2, 4]) + sum(G.choices(range(9), k=3)) + G.choices([1, 2], [1, 3])[0] + G.triangular(0, 4, 1)", 44.557536718426356),
    ];
    for (seeding, data, wanted) in cases {
        let (made, step) =
            (format!("{seeding}\nTask.p = {data}"), format!("r = self.p - {wanted:?}"));
        for source in [whole_file("", &made, "", &step), whole_file("", "", &made, &step)] {
            let error = rewards(&spec(&source, ""), &[0.0])[0];
            assert!(error.abs() < 1e-10, "{data}: {error}");
        }
    }
}

#[test]
fn a_year_of_hourly_seeded_data_compiles() {
    let source = whole_file("np.random.seed(0)\nP = np.random.randn(8760)", "", "", "r = P[0]");
    assert_eq!(rewards(&spec(&source, "horizon=1"), &[0.0]), [1.764_052_4]);
}
