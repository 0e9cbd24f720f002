"""Play projects on the command line, and then with the same actions in CPython.

Each group below is one task without luck, whose observation holds every expression of the group.
"""

import json
import os
import runpy
import subprocess
import sys
import tempfile
import warnings
from contextlib import chdir
from pathlib import Path
from textwrap import dedent, indent

import numpy as np
import pandas as pd

EVOTAB = Path(sys.argv[1]).resolve()
UNTRAINED = "algo=random&population=4&iterations=1&policy=linear&init=lecun&validation=1&test=1"
TASK = """
import gymnasium as gym, numpy as np
{top}
class Task(gym.Env):
    action_space = gym.spaces.Box(-1, 1, (1,))
    def reset(self, seed=None, options=None):
        self.t, self.a = 30, 0.5
{reset}
        return self.seen(), {{}}
    def step(self, action):
        self.t, self.a = self.t + 7, float(np.sin(self.t) + action[0] / 100)
        t, a = self.t, self.a
{step}
        return self.seen(), 0.0, False, t > 100, {{}}
    def seen(self):
        t, a = self.t, self.a
        return np.array([
{expressions}
        ], float)
"""

TABLES = {
    "top": """
        import os, pandas as pd
        from pathlib import Path
        df = pd.read_csv(os.path.join(os.path.dirname(os.path.abspath(__file__)), "data", "hours.csv"))
        print(df.head(), df.describe())
        dated = pd.read_csv(Path(__file__).resolve().parent / "data/hours.csv", index_col="date", parse_dates=True)
        some = pd.read_csv("data/hours.csv", usecols=["load", "price"], nrows=200, dtype={"load": "float32"})
        bare = pd.read_csv("data/hours.csv", header=None, skiprows=1)
        full = df.dropna().reset_index(drop=True)
        numbers = df.drop(columns=["date", "season"]).ffill().fillna(0)
        scaled = (numbers - numbers.mean()) / numbers.std()
        more = df.copy()
        more["change"], more["mean"] = more.price.pct_change(), more["price"].rolling(12).mean()
        more["spread"], more["one"] = more["sun"].rolling(5, min_periods=2).std(), 1
        more.loc[more["price"] > 0.3, "one"] = 2
        more[["double", "half"]] = more[["load", "price"]] * [2, 0.5]
        more.drop("sun", axis=1, inplace=True)
        more = more.rename(columns={"load": "demand"}).dropna(subset=["mean"])
        winter = df[(df["season"] == "winter") & (df["hour"] >= 6)].sort_values("price", ascending=False)
        latest = df.sort_values("date", ascending=False, ignore_index=True)
        timed = df.copy()
        timed["date"] = pd.to_datetime(timed["date"])
        timed["month"] = timed["date"].dt.month
        spring = timed[timed["date"] >= "2024-02-28 12:00"].set_index("date").sort_index()
        replaced, sums = df.replace([3, np.nan], -1), np.cumsum(df.sun.iloc[4:])
        ranked = df.sort_values(["hour", "price"], ascending=[False, True])
        def centre(table):
            table -= table.mean()
        centred, taken = numbers.copy(), more["price"]
        centre(centred)
        taken *= 2
        more.loc[more.price > 0.2, "demand"] += 1
        more.loc[more.hour < 3, "half"] = more.price * 7
        made = pd.DataFrame({"x": np.linspace(0, 1, 200), "n": range(200)})
        grid = df[["price", "load"]].to_numpy(dtype=np.float32, copy=True)
        grid /= grid.max(axis=0)
        grid[grid < 0.1] = 0
        grid[:5, 1] = 7
    """,
    "reset": "self.day = df.iloc[24:144].reset_index(drop=True); self.row = df.iloc[0]; self.last = grid[:3]",
    "step": "self.row, self.last = df.iloc[t], grid[t - 3 : t]",
    "expressions": """
        len(df), *df.shape, df["price"][t], df.price.iloc[-t], df.loc[t, "load"], df.at[t, "hour"]
        df.iloc[t, 2], df.iat[t, 3], df.iloc[t]["price"], df.loc[t].load, self.row["hour"], *self.last[1]
        *df.loc[t - 2 : t, "price"].values, *df["load"].values[t : t + 2], *df.iloc[t, 1:4].to_numpy(float)
        *df[["load", "price"]].iloc[t - 2 : t].values.flatten(), *df.loc[t, ["price", "hour"]]
        df["price"].iloc[max(0, t - 40) : t].mean(), df["sun"].iloc[t - 9 : t].mean(), df.price[t - 9 : t].std()
        df["season"].iloc[t] == "winter", df["is_peak"][t], pd.isna(df["sun"][t]), "load" in df.columns
        df.sun.mean(), df.sun.std(), df.sun.max(), df.sun.median(), np.mean(df.sun), df.load.sum()
        df.price.quantile(0.3), np.percentile(df.price.values, 80), np.argmax(df.price.values), df.sun.count()
        dated["price"].iloc[t], dated.loc[dated.index[t], "load"], len(dated.columns), bare[2][t]
        some.iloc[t, 0], some["load"][t] / 3, len(some), len(full), full.loc[t, "sun"]
        *scaled.iloc[t].values, *numbers.astype(float).values[t], df.index[t], more.index[0]
        *more.loc[t, ["change", "mean", "one", "double", "half", "demand"]], more["spread"].fillna(9).iloc[t]
        dated.index[t].hour, spring.index[t].day, spring.index[t].weekday(), spring.index.dayofyear[t], len(spring)
        timed.iloc[t]["date"].hour, timed.loc[t].date.day, timed["month"][40 * t], timed["date"].iloc[t].year, isinstance(dated.index, pd.DatetimeIndex)
        np.log(more.price).std(), np.maximum(more.price, more.half)[t], (np.ones(len(more)) * more.price)[t]
        replaced.iloc[t, 1:5].sum(), np.array([["a", "b"]] * 2, "<U1")[0, t % 2] == "b"
        centred.price[t], taken[t], np.nan_to_num(sums[t + 1]), ranked.price.iloc[t]
        len(winter), winter["price"].iloc[t], latest.load[t], made.x[t], made["n"].iloc[t]
        *grid[t], *grid[2], grid.T[1, t], grid[[t, t + 2], 0].sum(), np.cumsum(df.load.values)[t]
        self.day.loc[t, "price"], len(self.day), df.price.diff().abs().clip(0.01, 0.1)[t], df.sun.bfill()[t]
        np.concatenate([grid, grid])[t + 5000, 0], np.column_stack([df.price, df.load])[t, 1] * a
    """,
}
ARRAYS = {
    "top": """
        plain, spaced = np.loadtxt("data/plain.csv", delimiter=",", skiprows=1), np.loadtxt("data/spaced.txt")
        first, third = np.loadtxt("data/plain.csv", delimiter=",", skiprows=1, usecols=(0, 2), unpack=True)
        loose = np.genfromtxt("data/hours.csv", delimiter=",")
        named = np.genfromtxt("data/plain.csv", delimiter=",", names=True)
        filled = np.genfromtxt("data/hours.csv", delimiter=",", skip_header=1, usecols=4, filling_values=-1)
        cube, codes = np.load("data/cube.npy"), np.arange(200_000)
        with np.load("data/both.npz") as both:
            small, wholes = both["small"], both["wholes"]
    """,
    "expressions": """
        *plain[t], *plain.shape, *spaced[t % 5], first[t], third[-t], named["load"][t], len(named), filled[t]
        *loose[t, 1:4], np.isnan(loose[0, 1]), np.isnan(loose[t, 0]), len(loose), codes[t * 1000]
        cube[t, 2, 1], *cube[t, ::-2, 0], cube.reshape(-1)[t], *cube.mean(axis=(0))[1], cube[t].sum(), cube.std()
        small[t % 3], wholes[t] // 3, np.sort(plain[:, 1])[t], np.diff(plain[:, 1])[t], np.log1p(plain)[t, 1]
    """,
}
SOLVERS = {
    "top": """
        from scipy.integrate import odeint, solve_ivp
        def swing(t, y, push):
            return [y[1], push * np.cos(t) - 9.8 * np.sin(y[0]) - 0.1 * y[1]]
    """,
    "reset": "self.y = self.z = self.w = np.array([2.0, 0.0]); self.inner = [0, 0]",
    "step": """
        self.y = solve_ivp(swing, (0, 1.5), self.y, args=(a,)).y[:, -1]
        self.inner = solve_ivp(lambda t, y: swing(t, y, a), [0, 2], self.y, t_eval=[0, 0.3, 1.9]).y[0, 1:]
        self.z = odeint(swing, self.z, np.linspace(0, 0.4, 4), (a,), tfirst=True)[-2]
        found = solve_ivp(swing, (1, 1.2), self.w, "LSODA", args=(a,), rtol=1e-9, atol=1e-9)
        self.w = np.array([row[-1] for row in found.y]) * found.success * found.t[-1] / 1.2
    """,
    "expressions": "*self.y, *self.inner, *self.z, *self.w",
}
GEOMETRY = {
    "top": "import pygame\nfrom pygame.math import Vector2\nWALLS = [pygame.Rect(9, -4, 7, 30), pygame.Rect((-9, 0), (3, 3))]",
    "reset": "self.box, self.v = pygame.Rect(0.9, 0, 5, 7), Vector2(1, 2)",
    "step": "self.box.x += 5.7 * a; self.box.centery -= 3 * a; self.box.move_ip(1.9, -a); self.v += Vector2(a, 1) / 3",
    "expressions": """
        *self.box, *self.box.center, *self.box.midbottom, self.box.right, *self.box.inflate(-3, 5 * a)
        self.box.colliderect(WALLS[0]), self.box.collidelist(WALLS), self.box.collidepoint(4 * a + 4, 2.5)
        *self.box.clamp(WALLS[0]), *self.box.clamp(WALLS[1]), WALLS[0].contains(self.box)
        *self.v.normalize(), self.v.distance_to((0, 1)), self.v * self.v, *(2 * -self.v), self.v * np.ones(2)
    """,
}
CLASSIC = {
    "top": """
        from gymnasium import wrappers
        from gymnasium.envs.classic_control import AcrobotEnv, CartPoleEnv, MountainCarEnv
        from gymnasium.envs.classic_control.continuous_mountain_car import Continuous_MountainCarEnv
        class Heavy(CartPoleEnv):
            def __init__(self):
                super().__init__()
                self.masspole, self.kinematics_integrator = 0.4, "semi-implicit"
        class Long(AcrobotEnv):
            LINK_LENGTH_1 = 1.3
        def made():
            inner = wrappers.ClipAction(wrappers.RescaleAction(gym.make("Pendulum-v1", g=3.0), -0.5, 0.9))
            inner = wrappers.TransformReward(wrappers.FrameStackObservation(inner, 2), lambda r: r / 2)
            inner = wrappers.TimeLimit(wrappers.FlattenObservation(inner), 8)
            return [Heavy(), CartPoleEnv(True), Long(), MountainCarEnv(), Continuous_MountainCarEnv(), inner]
    """,
    "reset": """
        self.envs = made()
        starts = [{"low": it, "high": it} for it in (0.1, -0.1, 0.9, -1.19, 0.4)] + [{"x_init": 0, "y_init": 0}]
        self.found = [(env.reset(options=it)[0], 0.0, False, False) for env, it in zip(self.envs, starts)]
    """,
    "step": """
        actions = [int(a > 0), 1, t % 3, 0, np.float32([a + 0.5]), np.float32([a])]
        self.found = [env.step(it)[:4] for env, it in zip(self.envs, actions)]
    """,
    "expressions": "*[it for obs, *rest in self.found for it in (*obs, *rest)]",
}


def write_data(folder):
    folder.mkdir()
    rng, hours = np.random.default_rng(0), np.arange(5000)
    table = pd.DataFrame({"date": pd.date_range("2024-01-01", periods=len(hours), freq="h")})
    table["hour"], table["price"] = hours % 24, rng.uniform(0.05, 0.4, len(hours))
    table["load"] = rng.integers(100, 900, len(hours))
    table["sun"] = np.where(hours % 5 == 2, np.nan, rng.random(len(hours)))
    table["season"], table["is_peak"] = (
        np.where(hours % 50 < 20, "winter", "summer"),
        hours % 3 == 0,
    )
    table.to_csv(folder / "hours.csv", index=False)
    table[["hour", "price", "load"]].to_csv(folder / "plain.csv", index=False)
    np.savetxt(folder / "spaced.txt", rng.random((5, 3)), header="a comment")
    np.save(folder / "cube.npy", np.asfortranarray(rng.random((900, 3, 2), np.float32)))
    np.savez_compressed(folder / "both.npz", small=rng.random(3), wholes=-hours.astype(">i2"))


def evotab(*arguments):
    return subprocess.check_output([EVOTAB, *arguments], text=True)


def check(expressions, top="", reset="", step=""):
    listed = [f"{line}," for line in dedent(expressions).strip().splitlines()]
    reset, step, listed = (indent(dedent(it), " " * 8) for it in (reset, step, "\n".join(listed)))
    Path("task.py").write_text(
        TASK.format(top=dedent(top), reset=reset, step=step, expressions=listed)
    )
    evotab("train", f"env=task.py&{UNTRAINED}&seed=1", "--out", "run", "--force")
    steps = [json.loads(line) for line in evotab("rollout", "run", "--episodes", "1").splitlines()]
    assert len(steps) == 11
    env = runpy.run_path("task.py")["Task"]()
    obs, _ = env.reset()
    for own in steps:
        np.testing.assert_allclose(own["obs"], obs, rtol=3e-6, atol=3e-6)
        obs = env.step(np.float32(own["action"]))[0]


os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
warnings.simplefilter("ignore")
groups = [TABLES, ARRAYS, SOLVERS, GEOMETRY, CLASSIC]
with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
    write_data(Path("data"))
    for group in groups:
        check(**group)
print(f"{len(groups)} passed, 0 failed")
