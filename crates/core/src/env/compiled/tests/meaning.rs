//! What is compiled means what it means in Python.

mod library;

use super::{file, rewards, spec};
use evotab_math::stats::{mean, std_dev};

#[test]
fn the_traps_of_python_keep_their_meaning() {
    #[rustfmt::skip]
    let cases: &[(&str, &str, [f32; 3])] = &[
        ("", "r = -7 % 3 + a // 2 + (1 // 0.1)", [11.0, 12.0, 9.0]),
        ("", "r = len([a] * 2 + [a]) + ([a, a] * np.ones(2) + [1, 1])[0]", [5.0, 6.0, 1.0]),
        ("", "r = (a > 0) + (a > 1) + ((action > 0) + (action > 1))[0]", [2.0, 3.0, 0.0]),
        ("", "r = ~(a > 0) + 10 * ~(action[0] > 0) + 100 * ((action[0] > 0) is True)", [-2.0, -2.0, 9.0]),
        ("self.s = np.array([0, 0])", "self.s[0] += a / 2 + 0.75\nr = self.s[0]", [1.0, 2.0, 1.0]),
        ("self.s = np.zeros(2)", "p, q = self.s\np += a\nv = self.s\nv[1] += a\nr = self.s.sum()", [1.0, 3.0, 0.0]),
        ("self.s = self.t = np.zeros(1)", "self.s += a\nr = self.t[0]", [1.0, 3.0, 0.0]),
        ("self.g = np.zeros((2, 2))", "row = self.g[int(a > 1)]\nrow += a\nr = self.g[0, 0]", [1.0, 1.0, -2.0]),
        ("self.last = None", "r = 5 if self.last is None else self.last\nself.last = a", [5.0, 1.0, 2.0]),
        ("self.best = math.inf", "r = self.best == math.inf\nself.best = min(self.best, a) if a > 1 else self.best", [1.0, 1.0, 0.0]),
        ("self.h = []", "self.h.append(a)\nr = np.mean(self.h[-2:]) + len(self.h)", [2.0, 3.5, 2.5]),
        ("self.h = deque(maxlen=2)", "self.h.appendleft(a)\nr = self.h[-1]", [1.0, 1.0, 2.0]),
        ("self.h = [0.0]", "self.h.insert(0, a)\nif len(self.h) > 3:\n  self.h.pop()\nr = sum(self.h) + self.h[1]", [1.0, 4.0, 2.0]),
        ("", "r = math.sqrt(a) if a == 1 else [4, 5][int(a)] if abs(a) < 1 else 1 / (a - 1)", [1.0, 1.0, -0.25]),
        ("", "try:\n  r = 1 / (a - 2) + math.sqrt(a)\nexcept ZeroDivisionError:\n  r = 7\nexcept ValueError:\n  r = 8", [0.0, 7.0, 8.0]),
        ("", "info = {'far': abs(a) > 1, 'plot': plt.figure()}\nr = info['far']", [0.0, 1.0, 1.0]),
        ("", "xs = [1, 0, 0]\nfor i, v in enumerate(xs):\n  if i < 2:\n    xs[i + 1] = v + a\nr = xs[2]", [3.0, 5.0, -5.0]),
        ("", "while abs(a) < 100:\n  k = 0\n  while k < abs(a) % 3:\n    k += 1\n  a *= 4\n  r += k", [4.0, 6.0, 0.0]),
        ("", "r = int((np.array([1], dtype=np.uint8) - int(abs(a)))[0]) + round(a + 0.5)", [2.0, 257.0, 252.0]),
        ("self.p = np.arange(9.0)", "i = max(0, int(a) + 3)\nr = self.p[max(0, i - 2) : i + 1].sum() + 100 * len(self.p[: int(a)])", [109.0, 212.0, 600.0]),
        ("self.g = np.ones((3, 3))", "i = int(abs(a)) - 1\nnear = self.g[max(0, i - 1) : i + 2, :2]\nnear += 1\nr = self.g.sum() + 100 * (near != 2).sum()", [13.0, 419.0, 423.0]),
        ("self.h = [0]", "self.h.append(int(a))\nm = np.zeros(19)\nm[self.h] = 2\nr = m.sum() + max(self.h[int(a) :], default=0)", [5.0, 8.0, 10.0]),
        ("self.p = []", "self.p.append({'x': a})\nfor p in self.p:\n  p['x'] += 1\nself.p = [p for p in self.p if 0 < p['x'] < 4]\nr = sum(p['x'] for p in self.p)", [2.0, 6.0, 0.0]),
        ("self.h = []", "r = any(self.h.append(x) or x >= a for x in (0, 1, 2)) + 10 * len(self.h)", [21.0, 51.0, 61.0]),
        ("", "r = all(i < 2 and [1, a > 0][i] for i in range(5)) + min([{'k': k} for k in (5, 1, 3) if k > min(a, 2)], key=lambda it: it['k'])['k']", [3.0, 3.0, 1.0]),
        ("", "r = np.isnan(np.maximum(1, np.sqrt(a))) + 2 * np.isnan(np.max([1, np.sqrt(a)]))", [0.0, 0.0, 3.0]),
        ("", "r = math.copysign(2, -(a - 1)) + math.copysign(1, -1 * int(a > 5)) + (7\n% 4)", [2.0, 2.0, 6.0]),
        ("", "for r in np.arange(0, 8, 0.125):\n  if r > abs(a):\n    break", [1.125, 2.125, 3.125]),
        ("", "r = np.pad(np.rot90([[1, 2], [3, a]]), 1, constant_values=7)[1] @ [1, 10, 100, 0] + np.convolve([1, a, 3], [1, 2], 'same')[2]", [132.0, 234.0, -276.0]),
    ];
    for (reset, step, wanted) in cases {
        assert_eq!(
            rewards(&spec(&file(reset, step), "horizon=3"), &[1.0, 2.0, -3.0]),
            wanted,
            "{step}"
        );
    }
}

#[test]
fn a_clock_strikes_in_the_step_in_which_pythons_does() {
    type Rule = (&'static str, fn(f64, f64) -> (f64, f64));
    #[rustfmt::skip]
    let rules: [Rule; 6] = [
        ("self.t += DT\nr = self.t >= 3", |t, dt| (t + dt, f64::from(t + dt >= 3.0))),
        ("self.t += DT\nr = int(self.t)", |t, dt| (t + dt, (t + dt).floor())),
        ("self.t += DT\nr = self.t % 1 < DT", |t, dt| (t + dt, f64::from((t + dt) % 1.0 < dt))),
        ("self.t = max(-1, self.t - DT)\nr = self.t <= -1", |t, dt| (if t - dt < -1.0 { -1.0 } else { t - dt }, f64::from(t - dt <= -1.0))),
        ("self.t += DT\nif self.t >= 1:\n  self.t, r = 0.0, 1", |t, dt| if t + dt >= 1.0 { (0.0, 1.0) } else { (t + dt, 0.0) }),
        ("self.n += 1\nr = int(self.n * DT * 10)", |n, dt| (n + 1.0, ((n + 1.0) * dt * 10.0).floor())),
    ];
    for (step, rule) in rules {
        for dt in [0.1, 0.02, 0.01, 0.05, 0.3] {
            // It runs only in steps with a positive action.
            let step = format!("if a > 0:\n  {}", step.replace('\n', "\n  "));
            let source = file("self.t, self.n = 0.0, 0", &step.replace("DT", &dt.to_string()));
            let (actions, mut t) = ([1.0, 1.0, -1.0].repeat(160), 0.0);
            let wanted = actions.iter().map(|&action| {
                let (later, reward) = if action > 0.0 { rule(t, dt) } else { (t, 0.0) };
                t = later;
                reward as f32
            });
            assert_eq!(
                rewards(&spec(&source, ""), &actions),
                wanted.collect::<Vec<_>>(),
                "{source}"
            );
        }
    }
}

#[test]
fn every_source_of_chance_has_its_distribution() {
    let uniform = 1.0 / 12_f64.sqrt();
    #[rustfmt::skip]
    let cases = [
        ("self.np_random.uniform(2, 4)", 3.0, 2.0 * uniform), ("np.random.rand(3)[2] - random.random()", 0.0, 0.408),
        ("np.random.default_rng().normal([0, 1], 2)[1]", 1.0, 2.0), ("random.gauss(0, 1) + np.random.randn()", 0.0, 1.414),
        ("random.randint(1, 2)", 1.5, 0.5), ("np.random.randint(1, 3)", 1.5, 0.5), ("self.np_random.integers(1, 2, endpoint=True)", 1.5, 0.5),
        ("random.randrange(0, 5, 2)", 2.0, 1.633), ("np.random.choice([0, 10], p=[0.9, 0.1])", 1.0, 3.0),
        ("random.choices([0, 1], [1, 3])[0]", 0.75, 0.433), ("np.random.choice(3, 3, replace=False) @ [1, 1, 1]", 3.0, 0.0),
        ("random.sample([0, 1, 5], 2)[1]", 2.0, 2.160), ("np.random.permutation(4)[3]", 1.5, 1.118),
        ("np.random.poisson(4)", 4.0, 2.0), ("np.random.poisson(100)", 100.0, 10.0), ("np.random.binomial(100, 0.2)", 20.0, 4.0),
        ("np.random.exponential(2)", 2.0, 2.0), ("np.random.gamma(0.5, 2)", 1.0, 1.414), ("np.random.beta(2, 3)", 0.4, 0.2),
        ("np.random.geometric(0.5)", 2.0, 1.414), ("np.random.triangular(0, 0, 3)", 1.0, 0.707), ("np.random.laplace()", 0.0, 1.414),
        ("np.random.multivariate_normal([0, 0], [[1, 0.5], [0.5, 1]]).sum()", 0.0, 1.732), ("self.action_space.sample()[0]", 0.0, 18.0 * uniform),
        ("random.random()\nwhile r < 0.9:\n  r = random.random()", 0.95, 0.1 * uniform),
        ("0\nfor _ in range(40):\n  for _ in range(40):\n    r += random.gauss(0, 1)", 0.0, 40.0),
    ];
    for (draw, centre, spread) in cases {
        let spec = spec(&file("", &format!("r = {draw}")), "horizon=2000");
        let drawn: Vec<f64> = rewards(&spec, &[0.0; 2000]).into_iter().map(f64::from).collect();
        assert!((mean(&drawn) - centre).abs() <= 0.08 * spread, "{draw}: {}", mean(&drawn));
        assert!((std_dev(&drawn) - spread).abs() <= 0.12 * spread, "{draw}: {}", std_dev(&drawn));
    }
}

#[test]
fn a_file_as_it_is_pasted_or_saved_means_the_same() {
    let clean = file("self.y = 2.0", "self.x += a * self.y\nr = -abs(self.x - 1)");
    let script = "\nenv = Task()\nwhile True:\n    env.step(model.predict(env.reset()))\nif __name__ == '__main__':\n    raise SystemExit";
    for text in [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        clean.replace('\n', "\r"),
        clean.replace("    ", "\t"),
        clean.replace("    ", "  ").replace("a * ", "a * \\\n"),
        format!(
            "%%capture\n!pip install gymnasium[box2d]==1.0 -q\n!apt-get install -y xvfb > /dev/null 2>&1\n%matplotlib inline\nimport torch\nfrom .other import *\n{clean}{script}"
        ),
        clean
            .replace("gymnasium as ", "")
            .replace("self.x, {}", "self.x")
            .replace("False, False", "False"),
        clean
            .replace("reset(self, seed=None, options=None)", "_reset(self)")
            .replace("super().reset(seed=seed)", "pass")
            .replace("def step", "def _step"),
    ] {
        assert_eq!(rewards(&spec(&text, ""), &[1.0, -2.0]), [-1.0, -3.0], "{text}");
    }
}
