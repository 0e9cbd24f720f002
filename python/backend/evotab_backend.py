"""Builds the page into the package, and then leaves the wheel to maturin."""

import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

import maturin
from maturin import build_sdist, get_requires_for_build_wheel, prepare_metadata_for_build_wheel

__all__ = [
    "build_editable",
    "build_sdist",
    "build_wheel",
    "get_requires_for_build_wheel",
    "prepare_metadata_for_build_wheel",
]

ROOT = Path(__file__).parents[2]
PAGE = ROOT / "python" / "evotab" / "page"


def build_page() -> None:
    if "EVOTAB_WITHOUT_PAGE" in os.environ:
        return
    node = shutil.which("node")
    if not node:
        raise SystemExit(
            "Building evotab's wheel needs Node 20 or later, for the page that it ships."
        )
    subprocess.run([node, ROOT / "scripts" / "build.js"], check=True)
    shutil.rmtree(PAGE, ignore_errors=True)
    shutil.copytree(ROOT / "dist", PAGE)


def build_wheel(*arguments: Any, **options: Any) -> Any:
    build_page()
    return maturin.build_wheel(*arguments, **options)


def build_editable(*arguments: Any, **options: Any) -> Any:
    build_page()
    return maturin.build_editable(*arguments, **options)
