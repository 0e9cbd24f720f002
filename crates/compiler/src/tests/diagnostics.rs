//! The diagnostics of small files, with the facts that they carry for an editor.

use evotab_tape::program::{RegisteredId, Request};
use evotab_text::error::Diagnostic;

/// A task whose `step` runs this line, which is the file's ninth, and pays `r`.
fn request(line: &str) -> Request {
    let source = format!(
        "import gymnasium as gym, numpy as np\nclass Task(gym.Env):\n  \
         action_space, count = gym.spaces.Discrete(2), 0\n  \
         def reset(self, seed=None, options=None):\n    return 0.0, {{}}\n  \
         def step(self, action):\n    r = 0\n    empty = np.zeros(0, np.uint16)\n    {line}\n    \
         return 0.0, r, False, False, {{}}\n"
    );
    Request {
        source: source.into(),
        arguments: Some(Vec::new()),
        is_double: true,
        ..Request::default()
    }
}

fn diagnostics(request: &Request) -> Vec<Diagnostic> {
    let answer = crate::compile(request);
    match answer.program {
        Some(program) => [&program.objections[..], &program.sites].concat(),
        None => answer.problems,
    }
}

fn registered_twice() -> Request {
    let mut request = request("pass");
    let ids = "gym.register('A-v0', Task, max_episode_steps=5)\n\
               gym.register('B-v0', Task, max_episode_steps=6)\n";
    request.source = format!("{}{ids}", request.source).into();
    request
}

#[test]
fn a_setting_that_would_get_round_a_refusal_is_its_remedy() {
    let single = Request { is_double: false, ..request("r = action + 2**30") };
    for (request, wanted) in [
        (request("r = self.count = self.count + 1.0"), "new-object=on"),
        (single, "precision=double"),
        (registered_twice(), "id=a-v0 id=b-v0"),
    ] {
        let remedies = diagnostics(&request).into_iter().flat_map(|it| it.remedies);
        let remedies: Vec<String> = remedies.map(|(key, value)| format!("{key}={value}")).collect();
        assert_eq!(remedies.join(" "), wanted);
    }
}

#[test]
fn a_setting_that_the_file_does_not_fit_is_named() {
    for (request, wanted) in [
        (Request { class: Some("other".into()), ..request("pass") }, "class"),
        (Request { vary: vec!["mass".into()], ..request("pass") }, "vary"),
        (Request { id: RegisteredId::Named("c-v0".into()), ..registered_twice() }, "id"),
    ] {
        assert_eq!(diagnostics(&request)[0].setting.as_deref(), Some(wanted));
    }
}

/// NumPy 2.4 raises for the first four, and gives an empty array for the others.
#[test]
fn an_integer_that_does_not_fit_an_empty_array_raises_as_in_numpy() {
    for result in ["empty ** -2", "empty + 70000", "-1 * empty", "np.minimum(empty, -1)"] {
        let found = diagnostics(&request(&format!("r = ({result}).size")));
        let is_raised = |it: &Diagnostic| it.line == 9 && it.message.contains("OverflowError");
        assert!(found.iter().any(is_raised), "{result}: {found:?}");
    }
    for result in
        ["empty ** 2", "empty < -1", "empty / -2", "empty // 0", "empty.astype(np.int16) ** -2"]
    {
        assert_eq!(diagnostics(&request(&format!("r = ({result}).size"))), [], "{result}");
    }
}

#[test]
fn poison_that_reaches_the_state_through_arithmetic_in_reset_is_refused() {
    let mut request = request("r = self.start");
    let start = "self.start = 2 * scipy.special.gamma(3) + 1; return 0.0, {}";
    request.source =
        format!("import scipy\n{}", request.source.replace("return 0.0, {}", start)).into();
    let found = diagnostics(&request);
    assert!(found.iter().any(|it| it.line == 6 && it.message.contains("scipy")), "{found:?}");
}
