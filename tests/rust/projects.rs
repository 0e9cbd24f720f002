//! Projects of several files on the command line. `check_projects.py` compares their numbers with CPython's.

use crate::common::{evotab, fails, succeeds, text, train_into};
use std::fs;
use std::path::Path;
use tempfile::TempDir;

const BRIEF: &str = "algo=es&population=4&iterations=1&validation=1&test=2";
const PRICES: &str = "hour,price,owner\n0,0.5,Ann Lee\n1,1.25,Bo Ek\n2,1000.25,Cy Oz\n";
/// This is the sum of the prices.
const TOTAL: f64 = 1002.0;

/// A task of three steps, each of which pays `reward`.
fn task(top: &str, parameters: &str, init: &str, reward: &str) -> String {
    format!(
        "import gymnasium as gym, numpy as np, pandas as pd\n{top}\nclass Task(gym.Env):\n  \
         action_space = gym.spaces.Discrete(2)\n  def __init__(self, {parameters}):\n    {init}\n  \
         def reset(self, seed=None, options=None):\n    self.t = 0\n    return 0.0, {{}}\n  \
         def step(self, action):\n    t, self.t = self.t, self.t + 1\n    \
         return 0.0, {reward}, False, t == 2, {{}}\n"
    )
}

fn paying(top: &str, reward: &str) -> String {
    task(top, "", "pass", reward)
}

fn reading_prices() -> String {
    paying("df = pd.read_csv('prices.csv')", "df['price'][t]")
}

fn project(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (path, contents) in files {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }
    folder
}

fn spec(folder: &TempDir, file: &str, more: &str) -> String {
    format!("env={}&{BRIEF}&{more}", text(&folder.path().join(file)))
}

fn mean_return(spec: &str) -> f64 {
    train_into(spec).1["return"].as_f64().unwrap()
}

fn return_of(files: &[(&str, &str)], more: &str) -> f64 {
    mean_return(&spec(&project(files), files[0].0, more))
}

fn is_refused(files: &[(&str, &str)], cause: &str) {
    fails(&["train", &spec(&project(files), files[0].0, "")], 2, cause);
}

fn carried_by(link: &str) -> String {
    link.parse::<evotab::Spec>().unwrap().file.as_ref().unwrap().text.to_string()
}

#[test]
fn modules_are_found_as_python_finds_them() {
    let top = "from . import parts\nfrom ..settings import *\nimport plant.tools.gain as g\nfrom plain import unit";
    let files = [
        ("plant/envs/kiln.py", &*paying(top, "parts.Kiln().heat() * g.GAIN + BASE + unit()")),
        (
            "plant/envs/parts.py",
            "from plant import settings\nclass Kiln:\n  def heat(self):\n    from late import LATE\n    return settings.BASE + LATE",
        ),
        ("plant/envs/__init__.py", "from plant.envs.kiln import Task"),
        (
            "plant/__init__.py",
            "import gymnasium\ngymnasium.register('Kiln-v0', 'plant.envs:Task', max_episode_steps=2)",
        ),
        ("plant/settings.py", "BASE = 1\nif __name__ == '__main__':\n  BASE = 99"),
        ("plant/tools/gain.py", "GAIN = 10"),
        ("plain.py", "import plant.settings\nplant.settings.BASE = 2\ndef unit():\n  return 1000"),
        ("late.py", "LATE = 3"),
    ];
    // The star has copied BASE before another module changes it.
    assert_eq!(return_of(&files, ""), 2.0 * (50.0 + 1.0 + 1000.0));
}

#[test]
fn imports_search_in_pythons_order() {
    let top = "import sys\nsys.path.append('last')\nsys.path.insert(0, 'a')\nsys.path.insert(0, 'b')\nimport one, two, three";
    let main = paying(top, "one.N + two.N + three.N");
    let found = [("one.py", "N = 1"), ("b/two.py", "N = 10"), ("three/__init__.py", "N = 100")];
    let hidden = ["last/one.py", "a/two.py", "three.py"].map(|it| (it, "N = 0"));
    assert_eq!(return_of(&[&[("env.py", &*main)][..], &found, &hidden].concat(), ""), 333.0);

    let late = paying("import one\ndef n(t):\n  if t:\n    import sets\n  return one.N", "n(t)");
    is_refused(
        &[("env.py", &late), found[0], ("sets.py", "import one\none.N = 7")],
        "Importing sets changes other modules",
    );
}

#[test]
fn what_cannot_be_followed_in_another_module_is_refused_at_its_line() {
    let main = paying("import tuning, helper\nhelper.tune()", "tuning.GAIN");
    let helper = "import tuning, torch\ndef tune():\n  tuning.GAIN = torch.best()";
    let files = [("env.py", &*main), ("tuning.py", "GAIN = 1"), ("helper.py", helper)];
    is_refused(&files, "helper.py, line 3: torch.best is not supported");

    let endless = "import tuning\ndef tune():\n  while True:\n    tuning.GAIN += 1";
    is_refused(
        &[files[0], files[1], ("helper.py", endless)],
        "helper.py, line 3: This takes too long",
    );
    let counting = "GAIN = 0\ndef count():\n  global GAIN\n  GAIN += 1\n  return GAIN";
    let main = paying("import tuning", "tuning.count()");
    is_refused(&[("env.py", &main), ("tuning.py", counting)], "GAIN lasts from one episode");
    is_refused(
        &[("env.py", &main), ("tuning.py", "x = (\n")],
        "tuning.py, line 1: This is not valid",
    );
}

#[test]
fn a_link_holds_only_the_modules_the_values_and_the_columns_that_training_reads() {
    let top =
        "from keys import GAIN, TOKEN\nimport report\ndf = pd.read_csv('prices.csv').dropna()";
    let folder = project(&[
        ("env.py", &paying(top, "GAIN * df.price[t]")),
        ("keys.py", "GAIN, UNUSED = 2, 3\nTOKEN = 'hunter2'"),
        ("report.py", "ADDRESS = 'home'"),
        ("prices.csv", PRICES),
        ("diary.csv", "private"),
    ]);
    let (run, summary) = train_into(&spec(&folder, "env.py", ""));
    assert_eq!(summary["return"], 2.0 * TOTAL);
    let link = summary["link"].as_str().unwrap();
    let carried = carried_by(link);
    assert!(carried.contains("LEFT_OUT,1000.25,LEFT_OUT"), "{carried}");
    for private in ["hunter2", "Ann", "home", "report.py", "diary", text(folder.path())] {
        assert!(!carried.contains(private), "{private} is in {carried}");
    }
    drop(folder);
    for saved in [link, text(run.path())] {
        assert!(succeeds(&["verify", saved]).0.starts_with("Verified"));
    }
}

#[test]
fn a_table_gives_the_same_numbers_however_it_was_saved() {
    let semicolons = PRICES.replace(',', ";");
    let saved = [
        format!("\u{feff}{}", PRICES.replace('\n', "\r\n")),
        semicolons.replace('.', ","),
        semicolons.replace('.', ",").replace("1000", "1.000"),
        PRICES.replace(',', "\t").replace("1000", "1,000"),
        PRICES.replace("price", " Price ").replace("1.25", "\"1.25\""),
        format!("Prices of May,,\n\n{},,\n", PRICES.replace("\n1,", "\n\n1,")),
        format!("sep=;\n{semicolons}"),
        "Prices\nprice\n0.5\n1.25\n1000.25".to_owned(),
    ];
    for table in &saved {
        assert_eq!(
            return_of(&[("env.py", &reading_prices()), ("prices.csv", table)], ""),
            TOTAL,
            "{table}"
        );
    }
    let folder = project(&[("env.py", &reading_prices())]);
    let wide =
        format!("\u{feff}{PRICES}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    fs::write(folder.path().join("prices.csv"), wide).unwrap();
    assert_eq!(mean_return(&spec(&folder, "env.py", "")), TOTAL);
}

#[test]
fn a_table_that_pandas_reads_is_read_as_pandas_reads_it() {
    for (table, read, wanted) in [
        (
            "a;b\n1.500;1\n2.250;2",
            "pd.read_csv('t.csv', sep=';', decimal=',', thousands='.').a[1]",
            2250.0,
        ),
        ("a,b\n1.500,\"1,2\"\n2.250,\"2,3\"", "pd.read_csv('t.csv').a[1]", 2.25),
        (
            "2024-01-01,\n2024-01-02,4\n2024-01-03,5",
            "pd.read_csv('t.csv', names=['d', 'p']).p[1]",
            4.0,
        ),
        ("p\nNA\n4\n6", "pd.read_csv('t.csv').p[1]", 4.0),
        ("Title,\n,\na,b\n1,2", "pd.read_csv('t.csv', header=2).b[0]", 2.0),
    ] {
        let main = paying(&format!("X = {read}"), "X");
        assert_eq!(return_of(&[("env.py", &main), ("t.csv", table)], ""), 3.0 * wanted, "{table}");
    }
    for (top, cause) in [
        ("X = pd.read_csv('t.csv').ffill().a[1]", "Line 3 of t.csv has no values"),
        ("np.savetxt('t.csv', [1, 2]); X = np.loadtxt('t.csv')[0]", "The code writes t.csv itself"),
        ("import os; os.chdir('old'); X = pd.read_csv('t.csv').a[0]", "os.chdir is not followed"),
    ] {
        is_refused(&[("env.py", &paying(top, "X")), ("t.csv", "a,b\n1,2\n,\n3,4")], cause);
    }
}

#[test]
fn unread_columns_stay_out_of_a_link_however_the_table_is_read() {
    for (table, read) in [
        ("a;pay;who\n1,500;1,5;secret\n2,500;2,5;secret", "pd.read_csv('t.csv').a[0]"),
        ("a b c d who\n1 2 3 4 secret\n1 2 3 4 secret", "pd.read_csv('t.csv').a[0]"),
        (
            "a,who\n1,secret\n2,secret",
            "np.genfromtxt('t.csv', delimiter=',', skip_header=1, usecols=0)[0]",
        ),
    ] {
        let folder = project(&[("env.py", &paying(&format!("X = {read}"), "X")), ("t.csv", table)]);
        let carried =
            carried_by(train_into(&spec(&folder, "env.py", "")).1["link"].as_str().unwrap());
        assert!(!carried.contains("secret"), "{carried}");
    }
}

#[test]
fn bad_data_is_refused_with_its_cause() {
    for (table, cause) in [
        ("hour,cost\n0,1", "prices.csv has no column price. Its columns are hour, cost."),
        ("price\n1\n\n2x\n3", "has the text \"2x\" in line 4, among its numbers"),
        ("price,n\n$1.50,1\n$2,2\n$3,3", "has units beside its numbers, as in \"$1.50\" in line 2"),
        ("", "prices.csv is empty."),
        ("hour,price\n0,1,\n1,2,", "so pandas would shift the names by one column"),
        ("hour,price\n", "prices.csv has no rows below its names."),
        ("hour,price\n0,1\n1,2,5\n2,3", "prices.csv has 3 cells in line 3, but only 2"),
        (
            "hour;price\n0;1,250\n1;2,500\n2;3,000",
            "does not show whether a comma is its decimal mark",
        ),
    ] {
        is_refused(&[("env.py", &reading_prices()), ("prices.csv", table)], cause);
    }
    is_refused(&[("env.py", &reading_prices())], "The project has no file prices.csv.");
    let sized = paying("df = pd.read_csv('a.csv')", "df.size[t]");
    is_refused(&[("env.py", &sized), ("a.csv", "size\n1\n2\n3")], "DataFrame.size");
    let lacking = paying("from config import GAIN", "GAIN");
    is_refused(&[("env.py", &lacking)], "it was not found in the project's folder");
    is_refused(
        &[("env.py", &paying("a = np.load('a.npy')", "a[t]")), ("a.npy", "text")],
        "a.npy is damaged",
    );
    let writing = paying(
        "a = pd.read_csv('prices.csv').price.values\ndef spend(t):\n  a[t] -= 1\n  return a[0]",
        "spend(t)",
    );
    is_refused(
        &[("env.py", &writing), ("prices.csv", PRICES)],
        "changes data that was read from a file",
    );
}

#[test]
fn a_path_out_of_the_projects_folder_is_refused() {
    let folder = project(&[("prices.csv", PRICES), ("own/keep.txt", "")]);
    let outside = folder.path().join("prices.csv");
    let reads = |path: &str| {
        fs::write(folder.path().join("own/env.py"), reading_prices().replace("prices.csv", path))
            .unwrap();
        spec(&folder, "own/env.py", "")
    };
    for path in ["../prices.csv", text(&outside), "~/prices.csv", "https://example.test/prices.csv"]
    {
        fails(&["train", &reads(path)], 2, "is outside the project's folder");
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&outside, folder.path().join("own/linked.csv")).unwrap();
        fails(&["train", &reads("linked.csv")], 2, "The project has no file linked.csv");
    }
    fs::write(folder.path().join("pyproject.toml"), "").unwrap();
    assert_eq!(mean_return(&reads("../prices.csv")), TOTAL);
}

#[test]
fn an_argument_is_any_literal_or_a_table() {
    let init =
        "self.own = config.get('Gain', 1) * len(plan[0]) * table.price + pd.read_csv(path).hour";
    let main = task(
        "",
        "config, plan, table, path='none.csv', render_mode=None",
        &format!("assert render_mode == 'quiet'; {init}"),
        "self.own[t]",
    );
    let folder = project(&[("env.py", &main), ("data/prices.csv", PRICES)]);
    let table = folder.path().join("data/prices.csv");
    let given =
        format!("arg-plan=[['a', 'B']]&arg-table={}&arg-path=data/prices.csv", text(&table));
    let without_mode = spec(&folder, "env.py", &format!("{given}&arg-config={{}}"));
    fails(&["train", &without_mode], 2, "Set arg-render-mode");
    assert_eq!(mean_return(&format!("{without_mode}&arg-render-mode=quiet")), 2.0 * TOTAL + 3.0);
    fails(
        &["train", &format!("{without_mode}&arg-render-mode=quiet&arg-nope=[]")],
        2,
        "takes no argument nope",
    );

    let arms = "a.arg-config={}&b.arg-config={'Gain': 2}&seeds=1&budget=1&unit=iterations&test=1";
    let study = format!(
        "kind=comparison&env={}&{given}&arg-render-mode=quiet&{arms}",
        text(&folder.path().join("env.py"))
    );
    let printed = succeeds(&["compare", &study]).0;
    assert!(
        printed.contains("2007") && printed.contains("4011")
            || printed.contains("2,007") && printed.contains("4,011"),
        "{printed}"
    );
}

#[test]
fn a_notebook_is_its_cells_of_code() {
    let cell = |kind, source: &str| serde_json::json!({ "cell_type": kind, "source": source.split_inclusive('\n').collect::<Vec<_>>() });
    let cells = [
        cell("markdown", "# A title\nNo Python!"),
        cell("code", "!pip install gymnasium\n%matplotlib inline"),
        cell("code", "%%writefile gain.py\nGAIN = 4"),
        cell("code", "%%bash\nls -l"),
        cell("code", &format!("%%time\n{}", paying("from gain import GAIN", "GAIN"))),
    ];
    assert_eq!(
        return_of(&[("My task.ipynb", &serde_json::json!({ "cells": cells }).to_string())], ""),
        12.0
    );
    is_refused(&[("task.ipynb", "{}")], "is no notebook");
}

#[test]
fn the_function_that_wraps_the_environment_is_the_task() {
    let maker = "def make_env(gain=3.0):\n  env = gym.wrappers.TimeLimit(Task(), 2)\n  \
                 return gym.wrappers.TransformReward(env, lambda it: gain * it)\n";
    let main = paying("", "1.0") + maker;
    for (more, wanted) in
        [("", 6.0), ("arg-gain=5", 10.0), ("maker=none", 3.0), ("class=Task", 3.0)]
    {
        assert_eq!(return_of(&[("env.py", &main)], more), wanted, "{more}");
    }
    let unknown = main.replace("TransformReward", "NormalizeReward");
    is_refused(&[("env.py", &unknown)], "gymnasium.wrappers.NormalizeReward is not supported");

    is_refused(&[("env.py", &unknown)], "Set maker=none");
    assert_eq!(return_of(&[("env.py", &unknown.replace("make_env", "make_eval_env"))], ""), 3.0);

    let own = "import gymnasium as gym\nclass Short(gym.Wrapper):\n  def __init__(self):\n    \
               super().__init__(gym.make('CartPole-v1', max_episode_steps=4))";
    assert_eq!(return_of(&[("env.py", own)], ""), 4.0);
}

#[test]
fn loops_over_lists_of_dynamic_length_see_every_item() {
    let growing = "self.log.append(t) or sum([at + it for at, it in enumerate(self.log)])";
    let main = paying("", growing).replace("self.t = 0", "self.t, self.log = 0, []");
    assert_eq!(return_of(&[("env.py", &main)], ""), 0.0 + 2.0 + 6.0);

    let filling = "def cells():\n  found = []\n  while len(found) < 4:\n    own = np.random.randint(4)\n    \
                   if own not in found:\n      found.append(own)\n  return np.array(found) @ np.ones(4)";
    assert_eq!(return_of(&[("env.py", &paying(filling, "cells()"))], ""), 18.0);
}

#[test]
fn an_attribute_of_what_may_be_none_is_read_where_it_is_not() {
    let top = "import enum\nclass Crop(enum.IntEnum):\n  RYE, OATS = 0, 4\n\
               def worth(t):\n  crop = Crop(4 * (t - 1)) if t else None\n  return crop.value if crop else -1";
    assert_eq!(return_of(&[("env.py", &paying(top, "worth(t)"))], ""), 2.0);
}

#[test]
fn a_refusal_ends_with_the_command_that_trains_the_file_anyway() {
    let folder =
        project(&[("it's.py", &paying("import zlib", "zlib.crc32(b'')")), ("bad.py", "def")]);
    let typed = spec(&folder, "it's.py", "seed=1");
    let message = evotab(&["train", &typed, "--out", text(&folder.path().join("out"))]).2;
    let (quoted, out) = (typed.replace('\'', "'\\''"), Path::join(folder.path(), "out"));
    let command = message.trim_end().lines().last().unwrap();
    assert!(
        command.starts_with(&format!("python -m evotab train '{quoted}' --out "))
            && command.contains(text(&out)),
        "{message}"
    );
    assert!(!evotab(&["train", &spec(&folder, "bad.py", "")]).2.contains("python -m"));
}
