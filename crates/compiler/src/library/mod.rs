//! The parts of Python, NumPy and Gymnasium that a file may use, written in Python themselves.

use ruff_python_ast::ModModule;
use std::sync::OnceLock;

pub struct Module {
    /// The first is its own name. Submodules that one file serves follow.
    pub names: &'static [&'static str],
    pub source: &'static str,
    parsed: OnceLock<ModModule>,
}

macro_rules! modules {
    ($($file:literal: $names:expr,)*) => {
        pub static MODULES: [Module; [$($file),*].len()] =
            [$(Module { names: &$names, source: include_str!($file), parsed: OnceLock::new() }),*];
    };
}

modules! {
    "python_builtins.py": ["builtins"],
    "python_math.py": ["math"],
    "python_random.py": ["random"],
    "python_collections.py": ["collections", "queue"],
    "python_classes.py": ["dataclasses", "enum", "abc", "typing", "typing_extensions", "types", "__future__"],
    "python_tools.py": ["copy", "functools", "itertools", "numba"],
    "python_paths.py": ["os.path", "os", "pathlib"],
    "numpy_core.py": ["numpy"],
    "numpy_arrays.py": ["numpy._arrays"],
    "numpy_selections.py": ["numpy._selections"],
    "numpy_shapes.py": ["numpy._shapes"],
    "numpy_elementwise.py": ["numpy._elementwise"],
    "numpy_reductions.py": ["numpy._reductions"],
    "numpy_files.py": ["numpy._files"],
    "numpy_linalg.py": ["numpy.linalg"],
    "numpy_random.py": ["numpy.random"],
    "gym_core.py": [
        "gymnasium", "gymnasium.core", "gymnasium.utils", "gymnasium.utils.seeding", "gymnasium.envs",
        "gymnasium.envs.registration", "gymnasium.envs.classic_control", "gymnasium.envs.classic_control.utils",
    ],
    "gym_spaces.py": ["gymnasium.spaces", "gymnasium.spaces.utils", "gymnasium.spaces.box", "gymnasium.spaces.discrete"],
    "gym_classic.py": [
        "gymnasium.envs.classic_control._tasks", "gymnasium.envs.classic_control.cartpole",
        "gymnasium.envs.classic_control.pendulum", "gymnasium.envs.classic_control.mountain_car",
        "gymnasium.envs.classic_control.continuous_mountain_car", "gymnasium.envs.classic_control.acrobot",
    ],
    "gym_mujoco.py": ["gymnasium.envs.mujoco", "gymnasium.envs.mujoco.mujoco_env"],
    "gym_robots.py": [
        "gymnasium.envs.mujoco._robots", "gymnasium.envs.mujoco.ant_v5", "gymnasium.envs.mujoco.half_cheetah_v5",
        "gymnasium.envs.mujoco.hopper_v5", "gymnasium.envs.mujoco.walker2d_v5", "gymnasium.envs.mujoco.swimmer_v5",
        "gymnasium.envs.mujoco.humanoid_v5", "gymnasium.envs.mujoco.humanoidstandup_v5",
        "gymnasium.envs.mujoco.reacher_v5", "gymnasium.envs.mujoco.inverted_pendulum_v5",
        "gymnasium.envs.mujoco.inverted_double_pendulum_v5",
    ],
    "mujoco_core.py": ["mujoco"],
    "mujoco_names.py": ["mujoco._names"],
    "mujoco_jacobians.py": ["mujoco._jacobians"],
    "mujoco_math.py": ["mujoco._math"],
    "gym_wrappers.py": ["evotab_wrappers"],
    "pandas_frames.py": ["pandas"],
    "pandas_dates.py": ["pandas._dates"],
    "pandas_series.py": ["pandas._series"],
    "scipy_integrate.py": ["scipy.integrate", "scipy"],
    "scipy_rotation.py": ["scipy.spatial.transform", "scipy.spatial"],
    "pygame_geometry.py": ["pygame", "pygame.rect", "pygame.math"],
    "evotab_bases.py": ["evotab_bases"],
    "evotab_episodes.py": ["evotab_episodes"],
}

impl Module {
    pub fn syntax(&'static self) -> &'static ModModule {
        self.parsed.get_or_init(|| {
            ruff_python_parser::parse_module(self.source)
                .expect("the library is valid")
                .into_syntax()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::MODULES;
    use ruff_python_ast::{Expr, Stmt};

    fn public_names<'a>(body: impl IntoIterator<Item = &'a Stmt>) -> String {
        fn targets(target: &Expr) -> Vec<&str> {
            match target {
                Expr::Tuple(several) => several.iter().flat_map(targets).collect(),
                one => one.as_name_expr().map(|it| it.id.as_str()).into_iter().collect(),
            }
        }
        let mut names: Vec<&str> = (body.into_iter())
            .flat_map(|statement| match statement {
                Stmt::FunctionDef(function) => vec![function.name.as_str()],
                Stmt::ClassDef(class) => vec![class.name.as_str()],
                Stmt::Assign(assign) => assign.targets.iter().flat_map(targets).collect(),
                _ => Vec::new(),
            })
            .filter(|name| !name.starts_with('_'))
            .collect();
        names.sort_by_key(|name| name.to_lowercase());
        names.dedup();
        names.join(", ")
    }

    #[test]
    fn the_manual_lists_the_library() {
        let mut table = String::from("| From | Names |\n|---|---|\n");
        // The manual describes these in words, and `check_projects.py` compares them with CPython.
        let described = [
            "os.path",
            "numpy._files",
            "pandas",
            "scipy.integrate",
            "scipy.spatial.transform",
            "pygame",
            "mujoco",
            "gymnasium.envs.mujoco",
        ];
        let is_public = |name: &str| {
            !name.starts_with("evotab") && !name.contains("._") && !described.contains(&name)
        };
        for module in MODULES.iter().filter(|it| is_public(it.names[0])) {
            let (own, body) = (module.names[0], &module.syntax().body);
            let names = module.names.iter().filter(|it| **it == own || !it.contains('.'));
            let names: Vec<_> = names.map(|it| format!("`{it}`")).collect();
            let parts = MODULES.iter().filter(|it| {
                it.names[0].starts_with(&format!("{own}._")) && !described.contains(&it.names[0])
            });
            let whole = body.iter().chain(parts.flat_map(|it| &it.syntax().body));
            table += &format!("| {} | {} |\n", names.join(", "), public_names(whole));
            for class in body.iter().filter_map(Stmt::as_class_def_stmt) {
                if ["list", "dict", "set", "str", "deque", "Generator"].contains(&&*class.name) {
                    table += &format!("| a `{}` | {} |\n", class.name, public_names(&class.body));
                }
            }
        }
        let manual = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/own-tasks.md");
        let manual = std::fs::read_to_string(manual).unwrap().replace('\r', "");
        assert!(manual.contains(&table), "docs/own-tasks.md should have:\n{table}");
    }
}
