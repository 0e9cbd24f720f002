"""The intrinsics that load and simulate a robot, which are listed in trace/intrinsics/mujoco.rs."""

from typing import Any

def __getattr__(name: str) -> Any: ...
