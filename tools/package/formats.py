"""Writes an installed tree as a tarball, a wheel or an npm package. In each, the command is the program itself."""

import base64
import csv
import hashlib
import io
import json
import stat
import tarfile
import zipfile
from pathlib import Path

from project import DOCS, SUMMARY, VERSION

# The contents of files, by their names in an archive.
Files = dict[str, bytes]

PYTHON_METADATA = f"""\
Metadata-Version: 2.1
Name: hag
Version: {VERSION}
Summary: {SUMMARY}
License: MIT
Classifier: Operating System :: POSIX :: Linux
""".encode()


def files_in(folder: Path, prefix: str) -> Files:
    return {f"{prefix}/{file.relative_to(folder)}": file.read_bytes() for file in sorted(folder.rglob("*")) if file.is_file()}


def mode_of(content: bytes) -> int:
    return 0o755 if content.startswith((b"\x7fELF", b"#!")) else 0o644


def write_tar(path: Path, files: Files) -> Path:
    with tarfile.open(path, "w:gz") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size, entry.mode, entry.mtime = len(content), mode_of(content), int(path.stat().st_mtime)
            archive.addfile(entry, io.BytesIO(content))
    return path


def write_tarball(tree: Path, folder: Path) -> Path:
    name = f"hag-{VERSION}-linux-x86_64"
    return write_tar(folder / f"{name}.tar.gz", files_in(tree, name))


def write_npm_package(tree: Path, folder: Path) -> Path:
    manifest = {"name": "hag", "version": VERSION, "description": SUMMARY, "license": "MIT",
                "bin": {"hag": "bin/hag"}, "man": ["share/man/man1/hag.1"],
                "os": ["linux"], "cpu": ["x64"], "libc": ["glibc"]}
    files = {"package/package.json": json.dumps(manifest, indent=2).encode(), **files_in(tree, "package")}
    return write_tar(folder / f"hag-{VERSION}.tgz", files)


def record_of(files: Files, own_name: str) -> bytes:
    text = io.StringIO()
    rows = csv.writer(text, lineterminator="\n")
    for name, content in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
        rows.writerow([name, f"sha256={digest}", len(content)])
    rows.writerow([own_name, "", ""])
    return text.getvalue().encode()


def write_wheel(tree: Path, folder: Path, platform: str) -> Path:
    data, info, tag = f"hag-{VERSION}.data", f"hag-{VERSION}.dist-info", f"py3-none-{platform}"
    files = {
        **files_in(tree / "bin", f"{data}/scripts"),
        **files_in(tree / "share", f"{data}/data/share"),
        f"{info}/licenses/LICENSE": (tree / DOCS / "copyright").read_bytes(),
        f"{info}/METADATA": PYTHON_METADATA,
        f"{info}/WHEEL": f"Wheel-Version: 1.0\nGenerator: hag\nRoot-Is-Purelib: false\nTag: {tag}\n".encode(),
    }
    files[f"{info}/RECORD"] = record_of(files, f"{info}/RECORD")
    path = folder / f"hag-{VERSION}-{tag}.whl"
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (stat.S_IFREG | mode_of(content)) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return path
