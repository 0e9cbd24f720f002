"""Builds the page and the command into the package, and then leaves the wheel to maturin."""

import argparse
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
PACKAGE = ROOT / "python" / "evotab"
PAGE = PACKAGE / "page"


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


def build_command(settings: Any) -> None:
    """EVOTAB_COMMAND may name an executable that is built already. If it is empty, there is none."""
    shutil.rmtree(PACKAGE / "bin", ignore_errors=True)
    if built := os.environ.get("EVOTAB_COMMAND"):
        (PACKAGE / "bin").mkdir()
        shutil.copy(built, PACKAGE / "bin")
    elif built is None:
        # The command gets the profile that maturin is told to give the extension.
        parser = argparse.ArgumentParser(allow_abbrev=False)
        parser.add_argument("--profile", default="release")
        profile = parser.parse_known_args(maturin.get_maturin_pep517_args(settings))[0].profile
        options = ["--locked", "--no-track", "--profile", profile, "--root", str(PACKAGE)]
        subprocess.run(["cargo", "install", "--path", ROOT, *options], check=True)


def build_wheel(wheel_directory: str, config_settings: Any = None, *rest: Any, **named: Any) -> Any:
    build_page()
    build_command(config_settings)
    return maturin.build_wheel(wheel_directory, config_settings, *rest, **named)


def build_editable(
    wheel_directory: str, config_settings: Any = None, *rest: Any, **named: Any
) -> Any:
    build_page()
    build_command(config_settings)
    return maturin.build_editable(wheel_directory, config_settings, *rest, **named)
