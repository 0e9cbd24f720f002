"""Benchmark peer: evosax's Open_ES on gymnax, with JAX on the CPU. Prints one line of JSON.

The whole run is one compiled lax.scan over iterations. Compilation and a warm-up run are left
out. By default JAX has one CPU device, as in evosax's own examples, and XLA's threads may use
every core. With JAX_NUM_CPU_DEVICES=N in the environment, shard_map splits the population
between N devices, which is faster.
"""

import argparse
import json
import time
from collections.abc import Callable
from importlib.metadata import version
from typing import Any

import jax
import optax
from evosax.algorithms import Open_ES
from gymnax_task import HIDDEN_LAYERS, Task, initial_layers
from jax.sharding import Mesh, PartitionSpec

LAST_ITERATIONS = 10


def compile_training(options: argparse.Namespace) -> Callable[[jax.Array], Any]:
    """Build a function from a key to every iteration's mean return and live steps."""
    task = Task(options.env, options.activation)
    sizes = [task.inputs, *HIDDEN_LAYERS[options.policy], task.outputs]
    strategy = Open_ES(
        population_size=options.population,
        solution=initial_layers(jax.random.key(0), sizes),
        optimizer=optax.adam(options.lr),
        std_schedule=optax.constant_schedule(options.sigma),
    )
    params = strategy.default_params
    # shard_map needs equal shares.
    shards = max(n for n in range(1, jax.device_count() + 1) if options.population % n == 0)
    play_on_all_cores = jax.shard_map(
        task.play,
        mesh=Mesh(jax.devices()[:shards], ("population",)),
        in_specs=(PartitionSpec("population"), PartitionSpec()),
        out_specs=PartitionSpec("population"),
        check_vma=False,
    )

    def iterate(state: Any, key: jax.Array) -> tuple[Any, tuple[jax.Array, jax.Array]]:
        ask_key, play_key, tell_key = jax.random.split(key, 3)
        candidates, state = strategy.ask(ask_key, state, params)
        returns, lengths = play_on_all_cores(candidates, play_key)
        # evosax minimises.
        state, _ = strategy.tell(tell_key, candidates, -returns, state, params)
        return state, (returns.mean(), lengths.sum())

    def train(key: jax.Array) -> Any:
        layers_key, init_key, loop_key = jax.random.split(key, 3)
        state = strategy.init(init_key, initial_layers(layers_key, sizes), params)
        _, history = jax.lax.scan(iterate, state, jax.random.split(loop_key, options.iterations))
        return history

    compiled: Callable[[jax.Array], Any] = jax.jit(train).lower(jax.random.key(0)).compile()
    return compiled


def measure(train: Callable[[jax.Array], Any], seed: int) -> dict[str, float]:
    key = jax.random.key(seed)
    began = time.perf_counter()
    returns, steps = jax.block_until_ready(train(key))
    seconds = time.perf_counter() - began
    return {
        # Summed in Python, because a long run would overflow int32.
        "steps": sum(steps.tolist()),
        "seconds": seconds,
        "first_return": float(returns[0]),
        "last_return": float(returns[-LAST_ITERATIONS:].mean()),
    }


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description="Time evosax's Open_ES on a gymnax task.")
    parser.add_argument("--env", choices=["Pendulum-v1", "CartPole-v1"], default="Pendulum-v1")
    parser.add_argument("--policy", choices=list(HIDDEN_LAYERS), default="linear")
    parser.add_argument("--activation", choices=["tanh", "relu"], default="tanh")
    parser.add_argument("--population", type=int, default=256)
    parser.add_argument("--iterations", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--sigma", type=float, default=0.1)
    parser.add_argument("--lr", type=float, default=0.05)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    for name in ("population", "iterations", "sigma", "lr", "repeats"):
        if not getattr(options, name) > 0:
            parser.error(f"--{name} must be positive")
    if options.population % 2 != 0:
        parser.error("--population must be even")
    return options


def main() -> None:
    options = read_options()
    jax.config.update("jax_platforms", "cpu")
    train = compile_training(options)
    measure(train, options.seed)
    runs = [measure(train, options.seed + repeat) for repeat in range(options.repeats)]
    versions = {name: version(name) for name in ("evosax", "gymnax", "jax")}
    print(json.dumps({"versions": versions, "runs": runs}))


if __name__ == "__main__":
    main()
