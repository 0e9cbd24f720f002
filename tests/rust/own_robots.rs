//! A robot's model with a task in Python, on the command line.

use crate::common::{evotab, fails, succeeds, text};
use serde_json::Value;
use std::fs;
use std::path::Path;

const MANUAL: &str = include_str!("../../docs/own-robots.md");
const SMALL: &str = "algo=es&population=8&episodes=1&iterations=2&horizon=20&validation=1&test=2";
const CART: &str = r#"<mujoco><worldbody><geom type="plane" size="1 1 1"/>
<body pos="0 0 0.1"><joint name="lift" type="slide" axis="0 0 1"/><joint name="go" type="slide" axis="1 0 0"/>
<geom type="box" size="0.1 0.1 0.1"/></body></worldbody>
<actuator><motor joint="go" gear="200"/></actuator></mujoco>"#;
const PYRAMID: &str =
    "v 0 0 0\nv 0.1 0 0\nv 0 0.1 0\nv 0 0 0.1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";

/// The manual's first example in this language.
fn example(language: &str) -> &'static str {
    let start = MANUAL.split_once(&format!("```{language}\n")).unwrap().1;
    start.split_once("```").unwrap().0
}

fn project(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (path, contents) in files {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }
    folder
}

fn spec(folder: &Path, file: &str) -> String {
    format!("env={}&{SMALL}", text(&folder.join(file)))
}

fn trained(spec: &str) -> Value {
    serde_json::from_str(&succeeds(&["train", spec, "--json"]).0).unwrap()
}

fn pole(model: &str, task: &str) -> tempfile::TempDir {
    project(&[("pole.xml", model), ("pole.py", task)])
}

#[test]
fn the_manuals_pole_is_solved_by_the_robots_race_and_its_link_needs_no_file() {
    let folder = pole(example("xml"), example("python"));
    let path = folder.path().join("pole.py");
    let summary = trained(&format!("env={}&seed=1&iterations=6&turn-steps=30000", text(&path)));
    let link = summary["link"].as_str().unwrap();
    assert!(summary["solved"] == true && link.contains("entrants=robot-ppo."), "{summary}");
    drop(folder);
    assert!(succeeds(&["verify", link]).0.starts_with("Verified"));
}

#[test]
fn looks_and_comments_change_neither_the_run_nor_its_link() {
    let looks = r#"<mujoco><!-- my secret --><asset><mesh name="shell" file="shell.obj"/>
<mesh file="/home/alice/lid.stl"/><material name="red" rgba="1 0 0 1"/></asset>"#;
    let shell = r#"<geom type="mesh" mesh="shell" contype="0" conaffinity="0" density="0"/><site"#;
    let dressed = example("xml").replace("<mujoco>", looks).replace("<site", shell);
    let (plain, without) =
        (pole(example("xml"), example("python")), pole(&dressed, example("python")));
    let with = pole(&dressed, example("python"));
    fs::write(with.path().join("shell.obj"), PYRAMID).unwrap();
    let [plain, without, with] =
        [plain, without, with].map(|it| trained(&spec(it.path(), "pole.py")));
    assert_eq!(plain["fingerprint"], with["fingerprint"]);
    assert_eq!(without["link"], with["link"]);
    let packed = with["link"].as_str().unwrap().split("source=").nth(1).unwrap().split('&').next();
    let alphabet = base32::Alphabet::Rfc4648HexLower { padding: false };
    let deflated = base32::decode(alphabet, packed.unwrap()).unwrap();
    let source =
        String::from_utf8(miniz_oxide::inflate::decompress_to_vec(&deflated).unwrap()).unwrap();
    assert!(!source.contains("alice"));
    assert!(source.contains("type=\"ball\"") && !source.contains("secret"), "{source}");
}

#[test]
fn all_causes_against_a_model_come_at_once_with_their_files_and_lines() {
    let model = example("xml").replace("damping=", "springdamper=\"1 1\" damping=");
    let model = model.replace("<actuator>", "<include file=\"more.xml\"/><actuator>");
    let folder = pole(&model, example("python"));
    let more = "<mujoco>\n<actuator><muscle joint=\"foot\"/></actuator></mujoco>";
    fs::write(folder.path().join("more.xml"), more).unwrap();
    for file in ["pole.py", "pole.xml"] {
        let (status, _, message) = evotab(&["train", &spec(folder.path(), file)]);
        let causes =
            ["pole.xml, line 5: ", "springdamper", "more.xml, line 2: ", "python -m evotab train"];
        assert!(status == 2 && causes.iter().all(|it| message.contains(it)), "{message}");
    }
}

#[test]
fn a_task_that_mujoco_would_run_otherwise_is_refused() {
    let mass = "self.model.body(\"pole\").mass = self.np_random.uniform(1, 2)";
    for (line, cause) in [
        ("self.model.body_mass[1] *= 1.1", "lasts from one episode into the next"),
        ("self.model.geom_size[0, 0] = self.np_random.uniform(1, 2)", "the same in every episode"),
        ("self.model.body_parentid[1] = 1", "cannot change model.body_parentid"),
        ("self.model.body_gravcomp[1] = 1", "MuJoCo does not follow this change"),
        (
            "self.model.body_mass[1] = 1 + getattr(self.data, 'cacc', np.zeros((1, 1)))[0, 0]",
            "data.cacc is not supported",
        ),
        ("self.model.opt.disableflags = 1", "model.opt.disableflags cannot be set"),
    ] {
        let folder = pole(example("xml"), &example("python").replace(mass, line));
        fails(&["train", &spec(folder.path(), "pole.py")], 2, cause);
    }
    let alone = project(&[("pole.py", example("python"))]);
    fails(&["train", &spec(alone.path(), "pole.py")], 2, "The project has no file pole.xml");
}

#[test]
fn a_model_and_a_mesh_are_found_in_folders_beside_the_codes() {
    let asset = "<mujoco><compiler meshdir=\"../meshes\"/><asset><mesh file=\"tip.obj\"/></asset>";
    let model = example("xml").replace("<mujoco>", asset);
    let model = model.replace("<site", "<geom type=\"mesh\" mesh=\"tip\" pos=\"0 0 0.6\"/><site");
    let task = example("python").replace(".parent / \"", ".parent.parent / \"models/");
    let folder = project(&[
        ("code/pole.py", &task),
        ("models/pole.xml", &model),
        ("meshes/tip.obj", PYRAMID),
    ]);
    for file in ["code/pole.py", "models/pole.xml"] {
        let summary = trained(&spec(folder.path(), file));
        assert!(succeeds(&["verify", summary["link"].as_str().unwrap()]).0.starts_with("Verified"));
    }
    fs::write(folder.path().join("meshes/tip.obj"), "v 0 0 0").unwrap();
    fails(&["train", &spec(folder.path(), "code/pole.py")], 2, "tip.obj");
}

#[test]
fn a_model_alone_gets_the_task_that_the_command_prints() {
    let free = CART.replace(
        "<joint name=\"lift\" type=\"slide\" axis=\"0 0 1\"/>",
        "<freejoint/><geom size=\"0.05\"/><body>",
    );
    let free = free.replace("</body>", "</body></body>");
    for (model, goal) in
        [(example("xml"), "on a fixed base"), (CART, "endless slide"), (&free, "moves freely")]
    {
        let folder = project(&[("my robot.xml", model)]);
        let task = succeeds(&["task", text(&folder.path().join("my robot.xml"))]).0;
        assert!(task.lines().next().unwrap().contains(goal), "{task}");
        fs::write(folder.path().join("task.py"), task).unwrap();
        let [alone, saved] =
            ["my robot.xml", "task.py"].map(|it| trained(&spec(folder.path(), it)));
        assert_eq!(alone["fingerprint"], saved["fingerprint"]);
    }
}

#[test]
fn a_wrapper_goes_round_a_models_task_and_a_model_borrows_a_robots_rules() {
    let wrapper = "import gymnasium as gym\nclass Flat(gym.RewardWrapper):\n    def reward(self, reward):\n        return 2.0\n";
    let models = [("cart.xml", CART), ("cheetah.xml", evotab_physics::mjcf::models::CHEETAH)];
    let folder = project(&[
        ("flat.py", wrapper),
        models[0],
        models[1],
        ("ant.xml", evotab_physics::mjcf::models::ANT),
    ]);
    for (model, _) in models {
        let base = format!("&base={}", text(&folder.path().join(model)));
        assert_eq!(trained(&(spec(folder.path(), "flat.py") + &base))["return"], 40.0);
    }
    let borrowed = spec(folder.path(), "ant.xml")
        + "&base=ant&arg-healthy-reward=100&arg-terminate-when-unhealthy=off";
    assert!(trained(&borrowed)["return"].as_f64().unwrap() > 1500.0);
}

#[test]
fn a_mesh_for_looks_stays_in_the_link_if_the_task_reads_its_place() {
    let shell = r#"<geom name="shell" type="mesh" mesh="shell" contype="0" conaffinity="0" density="0"/><site"#;
    let model =
        example("xml").replace("<mujoco>", "<mujoco><asset><mesh file=\"shell.obj\"/></asset>");
    let task = example("python").replace(", 1.0, ", ", self.data.geom(\"shell\").xpos[0], ");
    let folder = pole(&model.replace("<site", shell), &task);
    fails(&["train", &spec(folder.path(), "pole.py")], 2, "Add the mesh's file");
    fs::write(folder.path().join("shell.obj"), PYRAMID).unwrap();
    let summary = trained(&spec(folder.path(), "pole.py"));
    assert!(succeeds(&["verify", summary["link"].as_str().unwrap()]).0.starts_with("Verified"));
}

#[test]
fn an_edited_copy_does_not_pass_for_gymnasiums_own_model() {
    let task =
        "from gymnasium.envs.mujoco.hopper_v5 import HopperEnv\nclass Mine(HopperEnv):\n    pass\n";
    let folder = project(&[("task.py", task)]);
    let usual = trained(&spec(folder.path(), "task.py"));
    let weaker = evotab_physics::mjcf::models::HOPPER.replace("gear=\"200\"", "gear=\"20\"");
    fs::write(folder.path().join("hopper.xml"), weaker).unwrap();
    fails(&["train", &spec(folder.path(), "task.py")], 2, "write \"./hopper.xml\"");
    let own = trained(&(spec(folder.path(), "task.py") + "&arg-xml-file=./hopper.xml"));
    assert_ne!(own["fingerprint"], usual["fingerprint"]);
}
