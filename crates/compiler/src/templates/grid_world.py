"""Squares to cross: # is a wall, O a pit and G the goal."""

from typing import Any

import gymnasium as gym

MAP = [
    "...#..G",
    ".#.#.#.",
    ".#...O.",
    "...#...",
]
ROWS, COLUMNS = len(MAP), len(MAP[0])
SQUARES = [(row, column) for row in range(ROWS) for column in range(COLUMNS)]
FREE = [(row, column) for row, column in SQUARES if MAP[row][column] == "."]
MOVES = [(0, 1), (-1, 0), (0, -1), (1, 0)]


class GridWorld(gym.Env):
    metadata = {"render_modes": [], "render_fps": 6}  # noqa: RUF012

    def __init__(self, slip: float = 0.05, step_cost: float = 0.02) -> None:
        self.slip, self.step_cost = slip, step_cost
        self.action_space = gym.spaces.Discrete(len(MOVES))
        self.observation_space = gym.spaces.Discrete(ROWS * COLUMNS)

    def reset(self, seed: int | None = None, options: Any = None) -> tuple[Any, ...]:
        super().reset(seed=seed)
        self.row, self.column = FREE[self.np_random.integers(len(FREE))]
        return self.row * COLUMNS + self.column, {}

    def step(self, action: int) -> tuple[Any, ...]:
        if self.np_random.random() < self.slip:
            action = self.np_random.integers(len(MOVES))
        down, right = MOVES[action]
        row, column = self.row + down, self.column + right
        if (row, column) in SQUARES and MAP[row][column] != "#":
            self.row, self.column = row, column
        square = MAP[self.row][self.column]
        reward = {"G": 1, "O": -1}.get(square, -self.step_cost)
        return self.row * COLUMNS + self.column, reward, square != ".", False, {}

    # The last two methods are evotab's own, and Gymnasium ignores them.
    def behaviour(self) -> dict[str, Any]:
        return {"final column": (self.column, 0, COLUMNS), "final row": (self.row, 0, ROWS)}

    def draw(self) -> list[dict[str, Any]]:
        shapes: list[dict[str, Any]] = [{"view": (-0.7, 0.3 - ROWS, COLUMNS - 0.3, 0.7)}]
        for row, column in SQUARES:
            corners = [
                (column + x, y - row)
                for x, y in ((-0.47, -0.47), (0.47, -0.47), (0.47, 0.47), (-0.47, 0.47))
            ]
            paint = {"#": "wall", "G": "goal", "O": "rival"}.get(MAP[row][column], "ground")
            shapes.append({"polygon": corners, "paint": paint})
        return [*shapes, {"circle": (self.column, -self.row), "radius": 0.3}]


gym.register("GridWorld-v0", GridWorld, max_episode_steps=40, reward_threshold=0.8)
