//! What `fuzz/` tries on each parser: any bytes are refused, or give something that can be used.

mod mujoco;

use base64::prelude::{BASE64_STANDARD, Engine};
use evotab_class_list::unpacked;
use evotab_core::env::compiled::project::notebook;
use evotab_core::experiment::memory;
use evotab_core::export::{TrainedPolicy, history_csv};
use evotab_core::fingerprint::Fingerprint;
use evotab_core::run::Run;
use evotab_core::run::checkpoint::{header, spec_of};
use evotab_core::spec::Claim;
use evotab_core::spec::Spec;
use evotab_studies::compare::Comparison;
use evotab_studies::homework::{Assignment, ColumnChoice, Marking, Roster, marks_csv};
use evotab_tape::project::{MARK, is_binary, joined};
pub use mujoco::mesh;
use xxhash_rust::xxh64::xxh64;

/// What is accepted must come back the same from its short form and from its shared link.
pub fn link(bytes: &[u8]) {
    let (text, claimed) = (String::from_utf8_lossy(bytes), Fingerprint(7));
    if let Ok(spec) = text.parse::<Spec>() {
        let shared: Spec = spec.link(spec.iterations(), claimed).parse().expect("its link reads");
        let typed: Spec = spec.typed().parse().expect("its short form reads");
        assert_eq!(shared.claim, Claim::Fingerprint(claimed));
        for again in [shared, typed] {
            assert_eq!(
                (again.to_string(), &again.title, &again.brief),
                (spec.to_string(), &spec.title, &spec.brief)
            );
        }
        _ = (spec.most_seconds(), spec.rival());
    }
    if let Ok(study) = text.parse::<Comparison>() {
        let shared: Comparison = study.link(claimed).parse().expect("its link reads");
        assert_eq!(
            (shared.claim, shared.in_full()),
            (Claim::Fingerprint(claimed), study.in_full())
        );
        _ = study.cost();
    }
}

/// `contents` get a true header and checksum, or hardly any would reach the parser.
pub fn checkpoint(contents: &[u8]) {
    let mut file = [&header(), contents].concat();
    file.extend(xxh64(&file, 0).to_le_bytes());
    if !spec_of(&file).is_ok_and(|spec| spec.whole_memory() < memory::TAB) {
        return;
    }
    let Ok(mut run) = Run::load(&file, 1) else { return };
    let casts = [Some(run.current_staged()), run.earlier_staged(1), run.archived_staged(0)];
    for staged in casts.into_iter().flatten() {
        TrainedPolicy::new(&run.spec, run.link(), &staged.actors[0].policy, staged.iteration, 0);
    }
    _ = (run.behaviour_map(), history_csv(&run.history.thinned(2)), run.history.paths());
    Run::load(&run.save(), 1).expect("what was saved loads");
    let next = run.iteration() + 1;
    if run.set_iterations(next + 1).is_ok() {
        run.advance_to(next);
    }
}

/// What is accepted must act, and be written in every format.
pub fn policy(bytes: &[u8]) {
    let Ok(policy) = TrainedPolicy::from_json(&String::from_utf8_lossy(bytes)) else { return };
    let inputs = policy.matrices().next().map_or(0, |rows| rows[0].len());
    policy.act(&vec![0.5; inputs]).expect("the observation has its length");
    assert_eq!(TrainedPolicy::from_json(&policy.to_json()).as_ref(), Ok(&policy));
    _ = (["npy", "onnx", "py", "h"].map(|format| policy.to_format(format)), policy.on_its_task());
}

/// The list is read and set against the rules, and nothing is trained.
pub fn class_list(bytes: &[u8]) {
    let assignment = Assignment::new("env=CartPole&budget=1000").expect("it is valid");
    let Ok(list) = unpacked(bytes) else { return };
    if let Ok(roster) = Roster::read(&list.text, &ColumnChoice::default()) {
        roster.preview();
        let marking = Marking::new(assignment, roster, 1);
        marks_csv(&marking.assignment, &marking.marks(), None);
    }
}

/// A model that is accepted can be drawn, and takes a step.
pub fn model(bytes: &[u8]) {
    mujoco::general_model(bytes);
    let Ok(model) = evotab_core::env::robot::source::packed(&String::from_utf8_lossy(bytes)) else {
        return;
    };
    let Ok(spec) = format!("env=HalfCheetah&frame-skip=1&model={model}").parse::<Spec>() else {
        return;
    };
    let (render, state) = (spec.render(), vec![0.1; spec.task.env.state.size]);
    let step = spec.task.step_from(&state, &[1.0]);
    _ = (render.handles(), render.figure(&evotab_core::render::Moment::still(&step.next_state)));
    _ = render.surroundings([0.0; 2], &[render.stance(&state)]);
}

/// A file that is accepted, alone or round a task, can be drawn and takes a step.
pub fn python(bytes: &[u8]) {
    let source = String::from_utf8_lossy(bytes);
    let settings = if source.contains("Wrapper") { "base=MountainCarContinuous" } else { "" };
    let Ok(spec) = Spec::with_source(&source, settings) else { return };
    let step = spec.task.step_from(&vec![0.1; spec.task.env.state.size], &[1.0]);
    _ = (
        spec.render().scene(),
        spec.render().figure(&evotab_core::render::Moment::still(&step.next_state)),
    );
}

/// The bytes are tried as a notebook, as a whole project, and as each kind of data that a task reads.
pub fn project(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    _ = notebook(&text);
    if text.starts_with(MARK) {
        return python(bytes);
    }
    let (path, read) = match bytes {
        [0x93, ..] => ("a.npy", "np.load('a.npy')"),
        [b'P', b'K', ..] => ("a.npz", "np.load('a.npz')['a']"),
        [b'#', ..] => ("a.txt", "np.genfromtxt('a.txt')"),
        [b'0'..=b'9', ..] => ("a.txt", "np.loadtxt('a.txt')"),
        _ => (
            "a.csv",
            "pd.read_csv('a.csv', index_col=0, parse_dates=True).sort_index().dropna().iloc[:, 0].values",
        ),
    };
    let task = format!(
        "import gymnasium as gym, numpy as np, pandas as pd\nDATA = np.ravel({read})\nclass Task(gym.Env):\n  \
         action_space = gym.spaces.Discrete(2)\n  def reset(self):\n    return 0.0\n  \
         def step(self, action):\n    return 0.0, DATA[action] + DATA.mean(), True, {{}}"
    );
    let data = if is_binary(path) { BASE64_STANDARD.encode(bytes) } else { text.into_owned() };
    python(joined([("task.py", &*task), (path, &data)]).as_bytes());
}
