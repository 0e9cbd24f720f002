//! A user's own robot on the command line.

use crate::common::{evotab, fails, succeeds, text, train_into};
use serde_json::Value;
use std::fs;

const HOPPER: &str = include_str!("../../crates/physics/src/mjcf/models/hopper.xml");
const SMALL: &str = "algo=es&population=8&iterations=2&horizon=30&validation=1&test=2";

fn trained(spec: &str) -> Value {
    serde_json::from_str(&succeeds(&["train", &format!("{spec}&{SMALL}"), "--json"]).0).unwrap()
}

#[test]
fn a_file_trains_like_the_built_in_and_travels_in_its_link() {
    let folder = tempfile::tempdir().unwrap();
    let (path, part) = (folder.path().join("My Robot.XML"), folder.path().join("motors.xml"));
    let spec = format!("env={}&Base=hopper", text(&path));
    let (body, motors) = HOPPER.split_at(HOPPER.find("<actuator>").unwrap());
    fs::write(&part, format!("<mujocoinclude>{}", motors.replace("mujoco", "mujocoinclude")))
        .unwrap();
    let saved_on_windows = format!("\u{feff}{}", HOPPER.replace('\n', "\r\n"));
    let links =
        [HOPPER, &saved_on_windows, &format!("{body}<include file='motors.xml'/></mujoco>")].map(
            |mjcf| {
                fs::write(&path, mjcf).unwrap();
                let summary = trained(&spec);
                assert_eq!(summary["fingerprint"], trained("env=Hopper")["fingerprint"]);
                summary["link"].as_str().unwrap().to_owned()
            },
        );
    assert_eq!(links[0], links[1]);
    let (printed, noted) = succeeds(&["train", &format!("env={}&{SMALL}", text(&path))]);
    assert!(printed.contains("env=HalfCheetah-v5&") && noted.contains("reward of HalfCheetah-v5"));
    fails(&["train", &format!("v=1&{spec}&fp=00000000-0000000000000000")], 2, "env must be one of");
    fails(&["train", &spec.replace("hopper", "Hoper")], 2, "Did you mean Hopper-v5?");
    fs::write(&part, "<mujocoinclude><include file='motors.xml'/></mujocoinclude>").unwrap();
    fails(&["train", &spec], 2, "included twice");
    drop(folder);
    fails(&["train", &spec], 2, "My Robot.XML");
    assert!(succeeds(&["verify", &links[2]]).0.starts_with("Verified"));
}

#[test]
fn a_model_too_long_for_an_address_is_saved_verified_and_compared() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("robot.xml");
    let noise: String = (1..3000_u64).map(|n| format!("{:x}", n.pow(5) % 999_983)).collect();
    fs::write(&path, HOPPER.replace("\"shin\"", &format!("\"{noise}\""))).unwrap();
    let spec = format!("env={}&base=Hopper-v5&{SMALL}", text(&path));
    let (run, summary) = train_into(&spec);
    assert!(summary["link"].as_str().unwrap().len() > 9000);
    assert!(succeeds(&["verify", text(&run.path().join("run.evotab"))]).0.starts_with("Verified"));
    let step: Value =
        serde_json::from_str(succeeds(&["rollout", text(run.path())]).0.lines().next().unwrap())
            .unwrap();
    assert_eq!(step["state"].as_array().unwrap().len(), 12);
    let heavier = format!("{spec}&torso-mass=2");
    assert!(succeeds(&["compare", &spec, &heavier, "--seeds", "2"]).0.contains("torso-mass=2"));
}

#[test]
fn an_include_is_found_as_mujoco_finds_it_and_blamed_for_its_own_mistakes() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, mjcf: &str| fs::write(folder.path().join(name), mjcf).unwrap();
    fs::create_dir(folder.path().join("parts")).unwrap();
    let (body, motors) = HOPPER.split_at(HOPPER.find("<actuator>").unwrap());
    let scene = format!("{body}<include file='parts/all.xml'/></mujoco>");
    write("scene.xml", &scene);
    write("parts/all.xml", "<mujoco>\n<!-- -- -->\n<include file='motors.xml'/></mujoco>");
    let spec = format!("env={}&base=Hopper", text(&folder.path().join("scene.xml")));
    fails(&["train", &spec], 2, "all.xml, line 3: <include> names \"motors.xml\"");
    write("parts/motors.xml", &format!("<mujoco>\n{motors}"));
    assert_eq!(trained(&spec)["fingerprint"], trained("env=Hopper")["fingerprint"]);

    write("parts/motors.xml", &format!("<mujoco>\n{}", motors.replace("knee", "nee")));
    fails(&["train", &spec], 2, "motors.xml, line 4: <motor> has joint=\"nee\"");
    // A file beside the model's own comes first.
    write("motors.xml", &format!("<mujoco>{motors}"));
    write("scene.xml", &scene.replace("</mujoco>", "\n<novel/></mujoco>"));
    let line = 1 + scene.lines().count();
    fails(&["train", &spec], 2, &format!("scene.xml, line {line}: <novel>"));
}

#[test]
fn a_file_that_cannot_be_read_is_refused_with_its_cause() {
    let folder = tempfile::tempdir().unwrap();
    let wide: Vec<u8> =
        format!("\u{feff}{HOPPER}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (name, bytes, cause) in [
        ("wide.xml", &wide[..], "UTF-16"),
        ("wide.py", &wide, "UTF-16"),
        ("large.xml", &vec![b' '; 2_000_000], "has 2000000 bytes; the limit is 1000000"),
        ("task.ipynb", b"{}", "is no notebook"),
        ("task.py.txt", b"", "Rename it to task.py."),
        ("robot.urdf", b"", "in .xml or .mjcf"),
    ] {
        let path = folder.path().join(name);
        fs::write(&path, bytes).unwrap();
        fails(&["train", &format!("env={}", text(&path))], 2, cause);
    }
    fails(&["train", "env=Hopper.v5"], 2, "Did you mean Hopper-v5?");
}

#[test]
fn the_verdict_says_that_a_solver_of_few_iterations_was_run_to_convergence() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("robot.xml");
    let says_so = |option: &str| {
        fs::write(&path, HOPPER.replace("<option", option)).unwrap();
        let (status, printed, _) = evotab(&["train", &format!("env={}&{SMALL}", text(&path))]);
        assert_eq!(status, 0);
        printed.contains("solved to convergence")
    };
    assert!(says_so("<option iterations='1'") && !says_so("<option"));
}

#[test]
fn an_edited_hopper_tells_a_wrapper_how_far_it_has_risen() {
    let wrapper = "import gymnasium as gym
class Jump(gym.Wrapper):
    def step(self, action):
        obs, _, terminated, truncated, info = self.env.step(action)
        return obs, info['z_distance_from_origin'] - self.unwrapped.data.qpos[1], terminated, truncated, info
";
    let folder = tempfile::tempdir().unwrap();
    let (robot, source) = (folder.path().join("robot.xml"), folder.path().join("jump.py"));
    fs::write(&robot, HOPPER.replace("1.25", "1.5")).unwrap();
    fs::write(&source, wrapper).unwrap();
    let summary = trained(&format!("env={}&base=Hopper", text(&robot)));
    let model = summary["link"].as_str().unwrap().split('&').find(|it| it.starts_with("model="));
    let (run, _) =
        train_into(&format!("env={}&base=Hopper&{}&{SMALL}", text(&source), model.unwrap()));
    let steps = succeeds(&["rollout", text(run.path())]).0;
    let step: Value = serde_json::from_str(steps.lines().next().unwrap()).unwrap();
    assert!((step["reward"].as_f64().unwrap() + 1.5).abs() < 1e-5, "{step}");
}
