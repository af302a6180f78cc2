"""Asks Debian which package a file is from, and for a package's source."""

import shutil
import tempfile
from pathlib import Path

from project import BUILD, output_of

SOURCES = BUILD / "portable" / "sources"


def owner_of(file: Path) -> str:
    return output_of("dpkg-query", "--search", file.resolve()).partition(":")[0]


def source_of(package: str) -> Path:
    """The source of the installed version. apt gets lists of its own, so this needs no root and changes no setting."""
    wanted = output_of("dpkg-query", "--show", "--showformat=${source:Package}=${source:Version}", package)
    kept = SOURCES / wanted.replace("=", "-")
    if kept.is_dir():
        return kept
    apt = SOURCES / "apt"
    (apt / "partial").mkdir(parents=True, exist_ok=True)
    entries = SOURCES / "sources.list"
    mirrors = output_of("apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI)",
                        "Identifier: Packages", "Release: bookworm", "Component: main").split()
    entries.write_text(f"deb-src {mirrors[0]} bookworm main\n", encoding="utf-8")
    command = ["apt-get", "-qq", f"-oDir::Etc::SourceList={entries}", "-oDir::Etc::SourceParts=-",
               f"-oDir::State::Lists={apt}", f"-oDir::Cache={apt}"]
    output_of(*command, "update")
    with tempfile.TemporaryDirectory() as scratch:
        output_of(*command, "source", wanted, cwd=Path(scratch))
        [unpacked] = (path for path in Path(scratch).iterdir() if path.is_dir())
        shutil.move(unpacked, kept)
    return kept
