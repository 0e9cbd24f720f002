"""The compiler's intrinsics, which are listed in trace/intrinsics/mod.rs."""

from typing import Any as Any

def __getattr__(name: str) -> Any: ...
