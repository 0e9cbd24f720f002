//! Settings for pairs of environment and method, where they pay. They override the method's
//! defaults and the environment's own preset, and reach typed specs only: a shared link spells
//! everything out, so tuning never changes it.

use crate::env::{EnvEntry, compiled};
use crate::settings::config::Choice;

const AGENTS: &str = "ddpg maddpg ddpg-om masql pr2-ac pr2-q gradient-ascent";
/// Each of their members is an `es`, and has its settings.
const MEMBERED: &str = "dvd ns-es nsr-es nsra-es";
const ES_LIKE: &str = "es dvd ns-es nsr-es nsra-es";
/// Those of them that have a weight decay.
const DECAYING: &str = "es ns-es nsr-es nsra-es";
const LEGGED: &str = "Hopper-v5 Walker2d-v5 HalfCheetah-v5";
const HUMANOIDS: &str = "Humanoid-v5 HumanoidStandup-v5";
const SPATIAL: &str = "Ant-v5 Humanoid-v5 HumanoidStandup-v5";
const OWN_ROBOTS: &str = "Quadruped Arm Quadrotor Balancer AntWall";
const REPLAYING: &str = "ddpg maddpg ddpg-om masql pr2-ac";

/// Environments or their families, methods, and the spec for each pair of them. A later row wins.
#[rustfmt::skip]
pub(crate) const PAIRS: &[(&str, &str, &str)] = &[
    ("Control Deceptive Robot Box2D Own", "dvd", "lambda=0.6&leader=reward"),
    ("Control Deceptive Robot Box2D Own", "nsra-es", "patience=10"),
    ("CartPole-v1 InvertedPendulum", MEMBERED, "population=16"),
    ("Pendulum-v1", "ga",
     "sigma=0.5&top=0.1&sigma-decay=0.005&episodes=8&iterations=400&validation=512"),
    ("Pendulum-v1", ES_LIKE, "lr=0.2&sigma-decay=0.005"),
    ("Pendulum-v1", DECAYING, "weight-decay=0.001"),
    ("Pendulum-v1", "ars", "sigma=1.5&lr=0.6&sigma-decay=0.007&lr-decay=0.005&top=0.25"),
    ("Pendulum-v1", "pgpe", "lr=0.6&sigma-lr=0.3&lr-decay=0.005"),
    ("Pendulum-v1", "snes", "sigma-lr=0.5&filter=off"),
    ("Pendulum-v1", "cma-es sep-cma-es", "sigma=2"),
    ("Pendulum-v1 CartPoleSwingUp", "ns-ga map-elites", "sigma=0.5"),
    ("Pendulum-v1 CartPoleSwingUp", "cma-mae", "population=32&iterations=200"),
    ("Acrobot-v1", "ga",
     "policy=mlp&hidden=16&init=lecun&population=128&iterations=400&sigma=0.3\
      &top=0.1&sigma-decay=0.006&validation=512"),
    ("Acrobot-v1", "cma-es", "policy=mlp&hidden=8&init=lecun&iterations=400&validation=256"),
    ("Acrobot-v1 MountainCar-v0 MountainCarContinuous-v0", ES_LIKE,
     "sigma=0.5&lr=0.2&sigma-decay=0.005"),
    ("Acrobot-v1 MountainCar-v0 MountainCarContinuous-v0 CartPoleSwingUp Hopper-v5", DECAYING,
     "weight-decay=0"),
    ("Acrobot-v1 MountainCar-v0", "ars",
     "sigma=0.5&lr=0.3&sigma-decay=0.01&lr-decay=0.005&top=0.5"),
    ("Acrobot-v1 MountainCar-v0 MountainCarContinuous-v0", "pgpe", "lr=0.4&lr-decay=0.005"),
    ("Acrobot-v1 MountainCar-v0 MountainCarContinuous-v0", MEMBERED,
     "population=32&episodes=4&iterations=100"),
    ("Acrobot-v1 MountainCar-v0 MountainCarContinuous-v0", "cma-mae", "population=16"),
    ("MountainCar-v0", "ga", "population=64&episodes=8&top=0.1&sigma-decay=0.02"),
    ("MountainCar-v0", "ns-ga map-elites random", "population=64&episodes=8"),
    ("MountainCarContinuous-v0", "ars", "lr=0.2&sigma-decay=0.01&top=0.25"),
    ("MountainCarContinuous-v0", "snes", "sigma-lr=0.3"),
    ("MountainCarContinuous-v0", "ga", "sigma=0.3&top=0.1&sigma-decay=0.01"),
    ("CartPoleSwingUp", ES_LIKE, "lr=0.4&sigma-decay=0.005"),
    ("CartPoleSwingUp", "ars", "sigma=0.5&lr=0.4&sigma-decay=0.005&lr-decay=0.005&top=0.25"),
    ("CartPoleSwingUp", "pgpe", "lr=0.6&sigma-lr=0.3&lr-decay=0.005"),
    ("CartPoleSwingUp", "ga", "sigma=0.3&sigma-decay=0.003"),
    ("LQR", "es", "lr=0.001&lr-decay=0.01&weight-decay=0"),
    ("LQR", "ars", "lr=0.001&lr-decay=0.015"),
    ("LQR", "pgpe", "sigma=0.001&lr=0.002&sigma-lr=0.5&lr-decay=0.01"),
    ("LQR", "snes", "sigma=0.01&sigma-lr=0.1"),
    ("LQR", "ga", "population=64&episodes=2&top=0.1&sigma-decay=0.02"),
    ("LQR", MEMBERED, "population=16&episodes=2&lr=0.001"),
    ("LQR", "ns-ga map-elites random", "sigma=0.01"),
    ("Point PointWide", MEMBERED, "iterations=50"),
    ("Point PointWide", "cma-es cma-mae", "hidden=8"),
    ("Point PointWide", "cma-mae", "population=40"),
    ("MazeMedium MazeHard Maze", "es ars pgpe dvd ns-es nsr-es nsra-es", "lr=0.3"),
    ("MazeMedium MazeHard Maze", DECAYING, "weight-decay=0.01"),
    ("MazeMedium MazeHard Maze", "dvd ns-es nsr-es nsra-es cma-mae", "population=50"),
    ("MazeMedium", MEMBERED, "sigma=1&lr=0.5&population=14&iterations=3500"),
    ("MazeMedium", "ns-es nsr-es nsra-es", "weight-decay=0.002&archive=1000"),
    ("Own", "es ars pgpe snes sep-cma-es ga ns-ga map-elites random", "population=64&sigma=0.3"),
    ("Own", "es", "lr=0.1&sigma-decay=0.005&weight-decay=0"),
    ("Own", "ars", "lr=0.2&top=0.25&sigma-decay=0.007&lr-decay=0.005"),
    ("Own", "pgpe", "lr=0.3&lr-decay=0.005"),
    ("Own", "ga", "top=0.1&sigma-decay=0.01"),
    ("Own", MEMBERED, "population=32&sigma=0.3&lr=0.1&iterations=100"),
    ("Own", "cma-es cma-mae", "policy=linear&population=32&sigma=0.3"),
    ("Control Deceptive Robot Box2D Own", "trpo",
     "policy=mlp&hidden=16x16&bias=all&init=glorot&squash=clip&filter=on&episodes=1&iterations=100\
      &validation=16"),
    ("Acrobot-v1", "trpo", "filter=off&iterations=150"),
    ("CartPoleSwingUp", "trpo", "batch=10000&kl=0.03"),
    ("Control Deceptive Robot Box2D Own", "ppo",
     "policy=mlp&hidden=32x32&critic=32x32&bias=all&init=orthogonal&squash=clip&filter=on&episodes=1\
      &iterations=50&validation=16&lr=0.001"),
    ("Reacher-v5", "ppo", "discount=0.9&iterations=150"),
    ("Swimmer-v5 Hopper-v5 Walker2d-v5 HalfCheetah-v5", "trpo ppo", "iterations=500"),
    ("Walker2d-v5 HalfCheetah-v5", "ppo",
     "n-steps=16384&batch-size=256&n-epochs=4&lr=0.0007&lr-decay=0.002"),
    ("Walker2d-v5", "ppo", "iterations=700"),
    ("HalfCheetah-v5", "ppo", "discount=0.98&std=0.3"),
    ("Swimmer-v5", ES_LIKE, "sigma=0.3&lr=0.2&population=30&iterations=100"),
    ("Swimmer-v5", "ars", "sigma=0.2&lr=0.1&population=6&top=0.5"),
    ("Hopper-v5", ES_LIKE, "lr=0.02&iterations=250"),
    ("HalfCheetah-v5", ES_LIKE, "population=46&iterations=100"),
    (LEGGED, "map-elites", "sigma=0.05&line-sigma=0.2&population=63&iterations=400"),
    (LEGGED, "cma-mae", "sigma=0.1&emitters=3&population=21&iterations=400"),
    ("Hopper-v5", "ars", "lr=0.015&top=0.25"),
    ("HalfCheetah-v5", "ars",
     "bias=all&population=62&sigma=0.04&lr=0.035&top=0.25&lr-decay=0.003&sigma-decay=0.001\
      &iterations=400"),
    (SPATIAL, "ppo", "n-steps=16000&batch-size=512&n-epochs=2&gae=0.9&std=0.25"),
    ("Ant-v5", "trpo", "iterations=500"),
    ("Ant-v5", "ppo", "reward-scale=0.01&lr-decay=0.003&iterations=700"),
    ("Humanoid-v5", "ppo", "reward-scale=0.005&lr-decay=0.0015&iterations=1200"),
    ("HumanoidStandup-v5", "ppo", "reward-scale=0.0004&discount=0.98&lr-decay=0.002&iterations=300"),
    ("Ant-v5", "ars", "population=120&lr=0.015&top=0.333&trained-bonus=0"),
    ("Ant-v5", ES_LIKE, "population=30&lr=0.005&iterations=600"),
    ("Humanoid-v5", "ars", "population=460"),
    (HUMANOIDS, ES_LIKE, "lr=0.001"),
    (HUMANOIDS, "ns-es nsr-es nsra-es ns-ga", "archive=200"),
    // A linear policy has too many weights for a full covariance.
    (HUMANOIDS, "cma-es cma-mae", "policy=toeplitz&hidden=32&init=lecun&population=32"),
    (HUMANOIDS, "cma-mae", "emitters=2"),
    (SPATIAL, "pgpe", "lr=0.015"),
    (SPATIAL, DECAYING, "weight-decay=0"),
    ("Ant-v5", "map-elites", "sigma=0.01&line-sigma=0.2&population=63&iterations=400&trained-bonus=1"),
    ("Ant-v5", "cma-mae", "sigma=0.015&emitters=3&population=21&iterations=400&trained-bonus=1"),
    ("LunarLander-v3 LunarLanderContinuous-v3", "cma-es", "population=32&sigma=0.5"),
    ("BipedalWalker-v3 BipedalWalkerHardcore-v3", "ppo",
     "n-steps=16000&batch-size=256&n-epochs=3&gae=0.9&std=0.5&reward-scale=0.1&lr-decay=0.003\
      &iterations=350"),
    ("BipedalWalkerHardcore-v3", "ppo", "lr-decay=0.001&iterations=1500"),
    (OWN_ROBOTS, "ppo",
     "n-steps=8000&batch-size=256&n-epochs=3&gae=0.9&discount=0.98&std=0.3&reward-scale=0.03\
      &lr-decay=0.003&iterations=200"),
    (OWN_ROBOTS, "es ars pgpe snes sep-cma-es ga ns-ga map-elites dvd ns-es nsr-es nsra-es", "population=62&sigma=0.05"),
    (OWN_ROBOTS, "ars pgpe", "lr=0.03&lr-decay=0.002"),
    (OWN_ROBOTS, "ars", "sigma-decay=0.001"),
    (OWN_ROBOTS, ES_LIKE, "lr=0.02&sigma-decay=0.001"),
    ("AntWall", ES_LIKE, "population=126&sigma=0.03&iterations=300"),
    ("AntWall", "ns-es nsr-es nsra-es", "members=1"),
    (OWN_ROBOTS, DECAYING, "weight-decay=0"),
    ("Pendulum-v1", "ppo", "discount=0.95&iterations=120"),
    ("Control Deceptive Robot Box2D Own", "ddpg",
     "hidden=64x64&iterations=20&discount=0.98&reward-scale=0.1&validation=16"),
    ("Ant-v5", "ddpg", "capacity=30000"),
    (HUMANOIDS, "ddpg", "capacity=6000"),
    ("Differential Matrix BeautyContest", AGENTS,
     "hidden=16&critic=32x32&batch=32&epoch=50&iterations=50&lr=0.003&critic-lr=0.01\
      &capacity=10000&noise-decay=0.05&temperature-decay=0.05"),
    ("Differential", "masql pr2-ac", "temperature=10&temperature-decay=0.09"),
    ("Matrix BeautyContest", AGENTS, "warm-up=200"),
    ("Matrix", "pr2-q gradient-ascent",
     "epoch=10&iterations=100&temperature-decay=0&ascent-rate=0.02"),
    ("Spread Tag", REPLAYING,
     "hidden=32x32&batch=256&update-every=20&iterations=150&lr=0.003&critic-lr=0.003\
      &reward-scale=0.3&discount=0.85&target-rate=0.05"),
    ("Spread Tag", "masql pr2-ac", "critic=32x32&batch=32&iterations=50&temperature=0.03"),
    ("Spread", "es", "lr=0.1&lr-decay=0.002&weight-decay=0&iterations=1000"),
    ("Tag", "es", "lr=0.03&weight-decay=0"),
    ("Control Deceptive Robot Box2D Own", "auto", "iterations=100"),
];

/// These come on top, for a run that starts from a trained policy. It needs smaller changes.
#[rustfmt::skip]
const FROM_A_START: &[(&str, &str, &str)] = &[
    ("Own custom", "es ars pgpe snes cma-es sep-cma-es ga", "sigma=0.1"),
    ("Own custom", "es ars pgpe", "lr=0.03"),
    ("Control Deceptive Robot Box2D Own", "trpo ppo", "std=0.2"),
    ("Control Deceptive Robot Box2D Own", "ppo", "lr=0.0001"),
    ("Control Deceptive Robot Box2D Own", "auto", "entrants=tune-es.tune-snes.tune-cma.tune-ppo"),
];

/// A task that is stepped from outside is dear, so its race is frugal.
pub(crate) const FRUGAL: &str = "turn-steps=4000&step-cost=500000&validation=8&iterations=60";

pub(crate) fn applies(envs: &str, env: &EnvEntry) -> bool {
    envs.split(' ').any(|name| name == env.id || name == env.family.id())
}

/// The specs that apply to this pair, in order.
pub(crate) fn for_pair(env: &EnvEntry, method: &str) -> Vec<&'static str> {
    let own = [compiled::settings::PRESET, env.preset].into_iter();
    own.chain(rows_for(PAIRS, env, method)).collect()
}

pub(crate) fn from_a_start(env: &EnvEntry, method: &str) -> Vec<&'static str> {
    rows_for(FROM_A_START, env, method)
}

fn rows_for(
    rows: &[(&str, &str, &'static str)],
    env: &EnvEntry,
    method: &str,
) -> Vec<&'static str> {
    let has_method = |methods: &str| methods.split(' ').any(|id| id == method);
    rows.iter().filter(|row| has_method(row.1) && applies(row.0, env)).map(|row| row.2).collect()
}
