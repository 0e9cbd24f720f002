//! Nothing travels that training does not need. The browser's test of the same name has the page.

use crate::common::{evotab, succeeds, text, train_into};
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

const SOURCE: &str = include_str!("../fixtures/file_with_secrets.txt");
const HOPPER: &str = include_str!("../../crates/physics/src/mjcf/models/hopper.xml");
const SMALL: &str = "algo=es&policy=linear&population=4&validation=1&test=2";

/// The text in small letters, followed by every source and model that is packed in it.
fn unpacked(bytes: &[u8]) -> String {
    let mut all = String::from_utf8_lossy(bytes).to_lowercase();
    let words = all.split(|it: char| !it.is_ascii_alphanumeric()).filter(|it| it.len() > 40);
    let inflated = words.filter_map(|word| {
        let deflated = base32::decode(base32::Alphabet::Rfc4648HexLower { padding: false }, word)?;
        miniz_oxide::inflate::decompress_to_vec(&deflated).ok()
    });
    let files: Vec<u8> = inflated.flatten().collect();
    all += &String::from_utf8_lossy(&files).to_lowercase();
    all
}

/// An argument's value is spelled with dashes in a link.
fn secrets_in(bytes: &[u8]) -> BTreeSet<String> {
    let all = unpacked(bytes).replace('-', "_");
    let words = all.split(|it: char| !it.is_ascii_alphabetic() && it != '_');
    words.filter_map(|word| Some(word[word.find("secret_")?..].to_owned())).collect()
}

fn files_in(folder: &Path) -> Vec<(String, Vec<u8>)> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let contents = |path: &Path| match path.is_dir() {
        true => files_in(path),
        false => vec![(text(path).to_owned(), fs::read(path).unwrap())],
    };
    paths.flat_map(|path| contents(&path)).collect()
}

/// `reached` is a piece of the file that training does need.
fn assert_keeps_its_secrets(name: &str, contents: &str, settings: &str, reached: &str) {
    let folder = tempfile::tempdir().unwrap();
    let place = |name: &str| text(&folder.path().join(name)).to_owned();
    fs::write(place(name), contents).unwrap();
    let spec = format!("env={}&{SMALL}&{settings}", place(name));
    let (run, summary) = train_into(&format!("{spec}&iterations=2"));
    let (saved, link) = (run.path().join("run.evotab"), summary["link"].as_str().unwrap());

    let own = fs::read(&saved).unwrap();
    assert!(secrets_in(&own).is_superset(&secrets_in(contents.as_bytes())));
    assert!(unpacked(link.as_bytes()).contains(reached));
    for claim in [link, text(&saved)] {
        assert!(succeeds(&["verify", claim]).0.contains(link));
    }

    let out = place("out");
    fs::create_dir(&out).unwrap();
    for format in ["json", "npy", "onnx", "py", "h", "csv", "svg"] {
        let path = format!("{out}/export.{format}");
        succeeds(&["export", text(&saved), "--out", &path]);
        assert!(!unpacked(&fs::read(path).unwrap()).contains(reached), "{format} holds the file");
    }
    let study = "seeds=1&budget=2&unit=iterations";
    let arms = format!("kind=comparison&{study}&checkpoints=1&{spec}&a.sigma=0.1&b.sigma=0.2");
    let tests = ["--grid", "off", "--perturb", "none", "--test-episodes", "2"];
    let policy = run.path().join("policy.json");
    let typed = link.replace("v=2&", "").split("&fp=").next().unwrap().to_owned();
    fs::write(place("class.csv"), format!("Name,Link\nAnn,#{link}\nBo,#{typed}\n")).unwrap();
    let homework = format!("{link}&target=-1000");
    let mut travelling = vec![("the summary".to_owned(), summary.to_string().into_bytes())];
    for (arguments, status) in [
        (vec!["compare", &arms, "--out", &format!("{out}/compare")], 0),
        (vec!["compare", &format!("{out}/compare"), "--json"], 0),
        (vec!["compare", &arms, "--jobs", "--out", &format!("{out}/jobs")], 0),
        ([&["robustness", text(&saved), "--out", &format!("{out}/tests")], &tests[..]].concat(), 0),
        ([&["robustness", text(&policy), "--json"], &tests[..]].concat(), 0),
        (vec!["verify", &homework, &place("class.csv"), "--json"], 1),
        (vec!["verify", &homework, &place("class.csv"), "--out", &format!("{out}/marks.csv")], 1),
    ] {
        let (found, printed, message) = evotab(&arguments);
        assert_eq!(found, status, "{arguments:?}: {message}");
        travelling.push((format!("what {} prints", arguments[0]), printed.into_bytes()));
    }
    travelling.extend(files_in(Path::new(&out)));
    travelling.extend(files_in(run.path()).into_iter().filter(|it| it.0 != text(&saved)));
    assert!(travelling.iter().any(|it| it.0.ends_with("report.md")));
    let leaks = travelling.iter().map(|(name, bytes)| (name, secrets_in(bytes)));
    let leaks: Vec<_> = leaks.filter(|it| !it.1.is_empty()).collect();
    assert!(leaks.is_empty(), "{leaks:#?}");
}

#[test]
fn what_training_does_not_reach_of_a_python_file_goes_nowhere() {
    assert_keeps_its_secrets(
        "rail.py",
        SOURCE,
        "arg-gain=2&arg-account=secret-in-an-argument",
        "reached: the cart has no inertia",
    );
}

#[test]
fn what_training_does_not_read_of_a_model_goes_nowhere() {
    let unread = r#"<!-- SECRET_in_a_comment -->
        <custom><text name="key" data="SECRET_in_custom_data"/></custom>
        <asset><texture name="SECRET_in_a_texture" type="2d" builtin="flat" width="1" height="1"/></asset>
        <worldbody>"#;
    let model = HOPPER.replace("<worldbody>", unread);
    assert_keeps_its_secrets("robot.xml", &model, "base=Hopper&horizon=5", "<worldbody");
}

#[test]
fn a_policy_that_an_earlier_release_exported_loses_its_file_when_exported_again() {
    for name in ["own-file", "edited-model"] {
        let root = env!("CARGO_MANIFEST_DIR");
        let path = format!("{root}/tests/fixtures/format-1/744c9b4/{name}.policy.json");
        assert!(unpacked(&fs::read(&path).unwrap()).contains("kept-out-of-exports"));
        let folder = tempfile::tempdir().unwrap();
        for format in ["json", "onnx", "py", "h"] {
            let out = folder.path().join(format!("policy.{format}"));
            succeeds(&["export", &path, "--out", text(&out)]);
            assert!(!unpacked(&fs::read(out).unwrap()).contains("kept-out-of-exports"), "{format}");
        }
    }
}

#[test]
fn an_argument_that_chooses_the_code_works_in_a_study_and_in_homework() {
    let folder = tempfile::tempdir().unwrap();
    let (path, list) = (folder.path().join("rail.py"), folder.path().join("class.csv"));
    let source = SOURCE
        .replace("gain=1.0,", "gain=1.0, windy=True,")
        .replace("self.gain = gain", "self.gain, self.windy = gain, windy")
        .replace("self.t += 1", "self.t += 1\n        if self.windy:\n            self.x += 0.05");
    let link = |source: &str, windy| {
        fs::write(&path, source).unwrap();
        let spec = format!("env={}&{SMALL}&iterations=2&arg-windy={windy}", text(&path));
        train_into(&spec).1["link"].as_str().unwrap().to_owned()
    };
    let forged = link(&source.replace("GOAL = 0.5", "GOAL = 0.0"), "off");
    let (calm, windy) = (link(&source, "off"), link(&source, "on"));
    assert!(unpacked(windy.as_bytes()).contains("+= 0.05"));
    assert!(!unpacked(calm.as_bytes()).contains("+= 0.05"));

    fs::write(&list, format!("Name,Link\nAnn,#{calm}\nBo,#{forged}\n")).unwrap();
    let homework = format!("{windy}&target=-1000&controls=arg-windy");
    let marks = evotab(&["verify", &homework, text(&list), "--json"]).1;
    let is_changed: Vec<_> = marks.lines().map(|it| it.contains("source changed")).collect();
    assert_eq!(is_changed, [false, true], "{marks}");

    let study = format!("env={}&{SMALL}", text(&path));
    let sweep = ["--sweep", "arg-windy=on,off", "--seeds", "1", "--episodes", "16", "--json"];
    let arms = succeeds(&[&["compare", &study], &sweep[..]].concat()).0;
    let arm: serde_json::Value = serde_json::from_str(arms.lines().next().unwrap()).unwrap();
    assert!(arm["label"].as_str().unwrap().ends_with("arg-windy=on"));
    succeeds(&["verify", arm["link"].as_str().unwrap()]);
}
