"""The intrinsics that read and work on data, which are listed in trace/intrinsics/data.rs."""

from typing import Any

def __getattr__(name: str) -> Any: ...
