"""The build backend (PEP 517) by which pip installs hag from source, linked to the libraries of this machine."""

from __future__ import annotations

import os
import platform
import subprocess
import tempfile
from pathlib import Path

import formats
from project import ROOT, VERSION, install, output_of


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: str | None = None) -> str:
    # Nobody expects pip to run apt.
    if subprocess.run([ROOT / "dev", "build"], env={**os.environ, "HAG_INSTALL_NOTHING": "1"}, check=False).returncode != 0:
        raise SystemExit("hag did not build. docs/guide/installing.md says what it needs.")
    with tempfile.TemporaryDirectory() as tree:
        install(Path(tree))
        return formats.write_wheel(Path(tree), Path(wheel_directory), f"linux_{platform.machine()}").name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    top = f"hag-{VERSION}"
    names = output_of("git", "ls-files", "-z", cwd=ROOT).split("\0")
    files = {f"{top}/{name}": (ROOT / name).read_bytes() for name in names if (ROOT / name).is_file()}
    files[f"{top}/PKG-INFO"] = formats.PYTHON_METADATA
    return formats.write_tar(Path(sdist_directory, f"{top}.tar.gz"), files).name
