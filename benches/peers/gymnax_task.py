"""Rollouts on gymnax for the benchmarks' peers. The set-up is chosen for speed:

- gymnax's `step_env`, since `step` also computes a reset that would be thrown away.
- Matrix products under vmap, rather than multiply-and-sum or a population-last layout.
- Pendulum: a scan over steps, not unrolled.
- CartPole: a while_loop over short unrolled scans, which stops once all episodes have ended.
"""

import math
from itertools import pairwise
from typing import Any, NamedTuple

import gymnax
import jax
import jax.numpy as jnp

HIDDEN_LAYERS = {"linear": [], "mlp": [16, 16]}
# Divides CartPole's time limit, so the last scan ends exactly on it.
STEPS_BETWEEN_CHECKS = 20
CART_POLE_UNROLL = 4

Layers = list[tuple[jax.Array, jax.Array]]


class Episodes(NamedTuple):
    obs: jax.Array
    state: Any
    alive: jax.Array
    returns: jax.Array
    lengths: jax.Array


def initial_layers(key: jax.Array, sizes: list[int]) -> Layers:
    """Hidden weights have variance 1 / inputs; biases and the output layer are zero."""
    *hidden, last = pairwise(sizes)
    weights = [
        jax.random.normal(jax.random.fold_in(key, depth), shape) / math.sqrt(shape[0])
        for depth, shape in enumerate(hidden)
    ]
    return [(matrix, jnp.zeros(matrix.shape[1])) for matrix in [*weights, jnp.zeros(last)]]


def forward(layers: Layers, values: jax.Array, activation: str) -> jax.Array:
    for weights, biases in layers[:-1]:
        values = getattr(jax.nn, activation)(values @ weights + biases)
    weights, biases = layers[-1]
    return values @ weights + biases


class Task:
    def __init__(self, env_id: str, activation: str = "tanh") -> None:
        self.activation = activation
        self.env, self.physics = gymnax.make(env_id)
        self.is_cart_pole = env_id == "CartPole-v1"
        self.inputs, self.outputs = (4, 2) if self.is_cart_pole else (3, 1)

    def action(self, output: jax.Array) -> jax.Array:
        if self.is_cart_pole:
            # The argmax of two values, without a reduction.
            return (output[1] > output[0]).astype(jnp.int32)
        return 2 * jnp.tanh(output)

    def play(self, candidates: Layers, key: jax.Array) -> tuple[jax.Array, jax.Array]:
        """Give each candidate's return and live steps in one episode from a shared start."""
        episodes = self.episodes(candidates, key)
        return episodes.returns, episodes.lengths

    def episodes(self, candidates: Layers, key: jax.Array, last_obs: bool = False) -> Episodes:
        """With last_obs, an episode that has ended keeps its observation, which costs time."""

        def start(_: Layers) -> Episodes:
            obs, state = self.env.reset_env(key, self.physics)
            return Episodes(obs, state, jnp.bool_(True), jnp.float32(0), jnp.int32(0))

        def step(layers: Layers, episode: Episodes) -> Episodes:
            action = self.action(forward(layers, episode.obs, self.activation))
            obs, state, reward, terminated, _ = self.env.step_env(
                key, episode.state, action, self.physics
            )
            return Episodes(
                jnp.where(episode.alive, obs, episode.obs) if last_obs else obs,
                state,
                alive=episode.alive & ~terminated,
                returns=episode.returns + jnp.where(episode.alive, reward, 0),
                lengths=episode.lengths + episode.alive,
            )

        def advance(episodes: Episodes, steps: int, unroll: int) -> Episodes:
            episodes, _ = jax.lax.scan(
                lambda carried, _: (jax.vmap(step)(candidates, carried), None),
                episodes,
                length=steps,
                unroll=unroll,
            )
            return episodes

        time_limit = self.physics.max_steps_in_episode
        episodes: Episodes = jax.vmap(start)(candidates)
        if self.is_cart_pole:
            episodes = jax.lax.while_loop(
                lambda carried: carried.alive.any() & (carried.state.time[0] < time_limit),
                lambda carried: advance(carried, STEPS_BETWEEN_CHECKS, CART_POLE_UNROLL),
                episodes,
            )
        else:
            episodes = advance(episodes, time_limit, unroll=1)
        return episodes
