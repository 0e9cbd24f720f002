"""The intrinsics that concern the episode and the file, which are listed in trace/intrinsics/task.rs."""

from typing import Any

def __getattr__(name: str) -> Any: ...
