"""Benchmark peer: evosax's ARS on MJX, with JAX on the CPU, until a robot runs.

Usage: run_with_mjx.py MODEL.xml TASK TARGET SEED SECONDS. Compilation is left out.

The policy is linear, behind a running filter, with the ARS paper's settings but for Swimmer's,
which are larger. With JAX_NUM_CPU_DEVICES=N, the candidates are split among N devices.
"""

import sys
from functools import partial
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import mujoco
import optax
from evosax.algorithms import ARS
from mujoco import mjx
from racing import race

HORIZON = 1000


class Task(NamedTuple):
    frame_skip: int
    hidden: int
    effort: float
    noise: float
    # The healthy height, and the healthy lean, if it can fall.
    healthy: tuple[float, float, float] | None
    population: int
    top: float
    sigma: float
    lr: float


TASKS = {
    "Swimmer-v5": Task(4, 2, 1e-4, 0.1, None, 16, 0.5, 0.2, 0.1),
    "Hopper-v5": Task(4, 1, 1e-3, 5e-3, (0.7, 1e6, 0.2), 16, 0.5, 0.025, 0.01),
    "HalfCheetah-v5": Task(5, 1, 0.1, 0.1, None, 64, 0.125, 0.03, 0.02),
    "Walker2d-v5": Task(4, 1, 1e-3, 5e-3, (0.8, 2.0, 1.0), 80, 0.75, 0.025, 0.03),
}


class Episode(NamedTuple):
    data: Any
    alive: jax.Array
    # Without the bonus for health, which is the number of steps.
    earned: jax.Array
    steps: jax.Array
    moments: jax.Array


def play(model: Any, task: Task, weights: jax.Array, scaling: jax.Array, key: jax.Array) -> Any:
    """One episode: what it earned, its steps, and the sums of its observations and their squares."""

    def step(episode: Episode) -> Episode:
        before = episode.data
        speeds = jnp.clip(before.qvel, -10, 10) if task.healthy else before.qvel
        obs = jnp.concatenate([before.qpos[task.hidden :], speeds])
        action = jnp.clip(weights @ ((obs - scaling[0]) / scaling[1]), -1, 1)
        after = jax.lax.fori_loop(
            0, task.frame_skip, lambda _, data: mjx.step(model, data), before.replace(ctrl=action)
        )
        speed = (after.qpos[0] - before.qpos[0]) / (task.frame_skip * model.opt.timestep)
        alive = episode.alive
        if task.healthy:
            low, high, lean = task.healthy
            alive = (low < after.qpos[1]) & (after.qpos[1] < high) & (abs(after.qpos[2]) < lean)
        earned = episode.earned + speed - task.effort * action @ action
        moments = episode.moments + jnp.stack([obs, obs**2])
        return Episode(after, alive, earned, episode.steps + 1, moments)

    shake = jax.random.uniform(key, (2, model.nq), minval=-task.noise, maxval=task.noise)
    data = mjx.make_data(model).replace(qpos=model.qpos0 + shake[0], qvel=shake[1])
    start = Episode(data, jnp.bool_(True), jnp.float32(0), jnp.int32(0), jnp.zeros_like(scaling))
    return jax.lax.while_loop(lambda it: it.alive & (it.steps < HORIZON), step, start)[2:]


class Trainer:
    def __init__(self, file: str, task: Task, seed: int) -> None:
        model = mjx.put_model(mujoco.MjModel.from_xml_path(file))
        self.task, self.key, self.steps = task, jax.random.key(seed), 0
        weights = jnp.zeros((model.nu, 2 * model.nq - task.hidden))
        self.moments = jnp.zeros((2, weights.shape[1]))
        self.scaling = self.moments.at[1].set(1)
        self.strategy = ARS(
            population_size=task.population,
            solution=weights,
            optimizer=optax.sgd(task.lr),
            std_schedule=optax.constant_schedule(task.sigma),
        )
        self.strategy.elite_ratio = task.top
        self.params = self.strategy.default_params
        self.state = self.strategy.init(self.key, weights, self.params)

        together = jax.vmap(partial(play, model, task), in_axes=(0, None, 0))
        self.compiled = jax.pmap(together, in_axes=(0, None, 0))

    def play(self, candidates: jax.Array, key: jax.Array) -> Any:
        devices = jax.device_count()
        shares = candidates.reshape(devices, -1, *candidates.shape[1:])
        keys = jax.random.split(key, shares.shape[:2])
        return jax.device_get(self.compiled(shares, self.scaling, keys))

    def update(self) -> int:
        self.key, ask_key, play_key, tell_key = jax.random.split(self.key, 4)
        candidates, state = self.strategy.ask(ask_key, self.state, self.params)
        earned, steps, moments = self.play(candidates, play_key)
        # evosax minimises.
        self.state, _ = self.strategy.tell(
            tell_key, candidates, -earned.ravel(), state, self.params
        )
        self.steps, self.moments = self.steps + int(steps.sum()), self.moments + moments.sum((0, 1))
        mean, square = self.moments / self.steps
        self.scaling = jnp.stack([mean, jnp.sqrt(jnp.maximum(square - mean**2, 1e-8))])
        return self.steps

    def judge(self) -> float:
        copies = jnp.stack([self.strategy.get_mean(self.state)] * self.task.population)
        earned, steps, _ = self.play(copies, self.key)
        return float((earned + (steps if self.task.healthy else 0)).mean())


def main() -> None:
    jax.config.update("jax_platforms", "cpu")
    file, task, target, seed, seconds = sys.argv[1:]
    trainer = Trainer(file, TASKS[task], int(seed))
    # The first update compiles, and is a gift.
    trainer.update()
    race(trainer.update, trainer.judge, float(target), float(seconds))


if __name__ == "__main__":
    main()
