//! An episode lasts as long as its file says.

use super::{file, refusal, rewards, spec, steps, whole_file, wrapper};

/// The horizon, and whether it is ours.
fn limit(source: &str, settings: &str) -> (u32, bool) {
    let spec = spec(source, settings);
    (spec.task.horizon(), spec.task.env.scoring.horizon_is_imposed)
}

fn ending(reset: &str, step: &str, flags: &str) -> String {
    file(reset, &format!("self.x += a\n{step}")).replace("False, False", flags)
}

#[test]
fn a_count_of_any_shape_is_the_time_limit() {
    #[rustfmt::skip]
    let cases = [
        ("self.t = 0", "self.t += 1", "a > 8.9, self.t >= 1234", 1234),
        ("self.t = 0", "self.t += 1", "self.t == 100_000, False", 100_000),
        ("self.t = 700", "self.t -= 1", "not self.t, False", 700),
        ("self.t = 0.0", "self.t += 0.1", "False, self.t >= 80", 801),
        ("self.t = 0", "self.t += 1\nlate = False\nif self.x > 50:\n  r = 1\nelif self.t >= 800:\n  late = True", "self.x > 50, late", 800),
        ("self.t = 0", "if self.x > 50:\n  return self.x, r, True, False, {}\nself.t += 1", "False, self.t >= 900", 900),
        ("self.t = 0", "self.t += 1\nlate = self.t >= 600", "late and a > 0, late and not a > 0", 600),
        ("self.t = []", "self.t.append(a)", "len(self.t) >= 650, False", 650),
        ("self.fuel = 1500.0", "self.fuel -= 2 + abs(a)", "self.fuel <= 0, False", 750),
        ("self.t = self.np_random.integers(100)", "self.t += 1", "self.t >= 1000, False", 1000),
        ("self.t = 0", "for _ in range(40):\n  self.t += 1\n  self.x *= 0.5", "self.t >= 28_000, False", 700),
        ("self.h = self.d = 0", "self.h = (self.h + 1) % 24\nself.d += self.h == 0", "False, self.d >= 30", 720),
    ];
    for (reset, step, flags, wanted) in cases {
        assert_eq!(limit(&ending(reset, step, flags), ""), (wanted, false), "{step}");
    }
    let drawn = ending(
        "self.t, self.n = 0, random.randint(600, 900)",
        "self.t += 1",
        "self.t == self.n, False",
    );
    assert!(matches!(limit(&drawn, ""), (900.., false)));
}

#[test]
fn only_a_file_without_a_limit_gets_ours() {
    assert_eq!(limit(&ending("", "", "self.x > 9, False"), ""), (500, true));
    assert_eq!(
        limit(&ending("self.t = 0", "self.t += 1", "self.t > 9 and self.x > 9, False"), ""),
        (500, true)
    );
    let patient =
        ending("self.t = 0", "self.t = 0 if a > 0 else self.t + 1", "False, self.t >= 700");
    assert_eq!(limit(&patient, ""), (1400, true));
}

#[test]
fn truncation_is_not_termination() {
    let last = |flags, settings| {
        let taken = steps(&spec(&ending("self.t = 0", "self.t += 1", flags), settings), &[0.0; 9]);
        (taken.len(), taken[taken.len() - 1].terminated, taken[taken.len() - 1].truncated)
    };
    assert_eq!(last("False, self.t >= 2", ""), (2, false, true));
    assert_eq!(last("False, self.t >= 2", "horizon=9"), (2, false, true));
    assert_eq!(last("self.t >= 2, False", "horizon=9"), (2, true, false));
}

fn registering(lines: &str) -> String {
    whole_file("", "self.pay = pay", "", "r = self.pay")
        .replace("__init__(self)", "__init__(self, pay=1.0)")
        + lines
}

#[test]
fn a_registration_counts_wherever_it_stands() {
    let call = "gym.register('T-v0', Task, max_episode_steps=N, kwargs={'pay': 3.0})";
    for lines in [
        format!("N = 20_000\n{call}"),
        format!("N = 20_000\nif 'T-v0' not in gym.registry:\n  {call}"),
        format!("N = 5\nif __name__ == '__main__':\n  N = 20_000\n  {call}\n  train()"),
        format!("def register_all(N=20_000):\n  {call}"),
        format!("N = 20_000\n{}", call.replace("Task", "'%s:Task' % __name__")),
    ] {
        let spec = spec(&registering(&lines), "");
        assert_eq!((spec.task.horizon(), rewards(&spec, &[0.0])), (20_000, vec![3.0]), "{lines}");
        assert_eq!(limit(&spec.file.as_ref().unwrap().reached, ""), (20_000, false), "{lines}");
    }
    let script = "if __name__ == '__main__':\n  env = gym.wrappers.TimeLimit(Task(), 2000)";
    assert_eq!(limit(&registering(script), ""), (2000, false));
}

#[test]
fn a_registration_is_never_guessed_at() {
    let two = registering(
        "gym.register('T-v0', Task, max_episode_steps=5)\ngym.register('T-v1', Task, max_episode_steps=9)",
    );
    assert!(refusal(&two, "").ends_with("Choose one of id=t-v0, id=t-v1."));
    assert_eq!(limit(&two, "id=T-v1"), (9, false));
    assert!(refusal(&two, "id=T-v2").contains("does not register this class as t-v2"));
    for (arguments, cause) in [
        (
            "Task, additional_wrappers=(gym.envs.registration.WrapperSpec('A', 'a:A', {}),)",
            "additional_wrappers",
        ),
        ("lambda: Task(2.0)", "cannot tell what this entry_point makes"),
        ("Task, max_episode_steps=config.STEPS", "cannot be worked out"),
    ] {
        let message = refusal(&registering(&format!("gym.register('T-v0', {arguments})")), "");
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_script_says_only_how_long_its_own_task_lasts() {
    let main = |lines: &str| registering(&format!("if __name__ == '__main__':\n  {lines}"));
    for other in ["gym.make('CartPole-v1', max_episode_steps=7)", "tool.make('box', 3)"] {
        assert_eq!(limit(&main(other), ""), (500, true), "{other}");
    }
    for (lines, cause) in [
        (
            "gym.wrappers.TimeLimit(Task(), 20)\n  gym.wrappers.TimeLimit(Task(), 2000)",
            "several time limits",
        ),
        ("gym.wrappers.TimeLimit(Task(), arguments.steps)", "cannot be worked out"),
        ("gym.register('T-v0', Task, max_episode_steps=2_000_000)", "over 1,000,000"),
    ] {
        assert!(refusal(&main(lines), "").contains(cause), "{lines}");
        assert_eq!(limit(&main(lines), "horizon=30").0, 30);
    }
    let uncalled = "def evaluate():\n  C['g'] = 9\n  return gym.wrappers.TimeLimit(Task(), C['n'])";
    let spec = spec(&(whole_file("C = {'g': 1, 'n': 40}", "", "", "r = C['g']") + uncalled), "");
    assert_eq!((spec.task.horizon(), rewards(&spec, &[0.0])), (40, vec![1.0]));

    let wrapped = wrapper("Wrapper", "pass")
        + "\nenv = Shaped(gym.make('CartPole-v1', max_episode_steps=200))";
    assert!(refusal(&wrapped, "base=CartPole").contains("Set horizon"));
    assert_eq!(limit(&wrapped, "base=CartPole&horizon=200"), (200, false));
}
