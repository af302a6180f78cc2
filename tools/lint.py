"""Every linter, over the whole tree or the folders given. `./dev lint` installs them and runs this."""

import argparse
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import includes
import tidy
from includes import ROOT

Check = Callable[[list[Path]], bool]
CPP = ("*.cpp", "*.hpp")


def listed_files(patterns: tuple[str, ...]) -> list[Path]:
    """The files that git has or would add."""
    names = subprocess.check_output(["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", *patterns],
                                    cwd=ROOT, encoding="utf-8")
    return [Path(name) for name in names.split("\0") if (ROOT / name).is_file()]


def succeeds(*command: str | Path) -> bool:
    return subprocess.run(command, cwd=ROOT, check=False).returncode == 0


def program(*command: str) -> Check:
    return lambda files: succeeds(*command, *files)


def check_includes(files: list[Path]) -> bool:
    violations = list(includes.violations(files))
    for violation in violations:
        print(violation)
    return not violations


def check_types(_files: list[Path]) -> bool:
    return all(succeeds("node_modules/.bin/tsc", "--project", project.parent)
               for project in listed_files(("*/tsconfig.json",)) if project.parts[0] in includes.LAYERS)


CHECKS: dict[str, tuple[tuple[str, ...], Check]] = {
    "clang-format": (CPP, program("clang-format-14", "--dry-run", "--Werror")),
    "includes": (CPP, check_includes),
    "shellcheck": (("dev", ".ci/run", "*.sh", "*.bash"), program("shellcheck")),
    "mypy": (("tools/*.py", "bench/*.py"),
             program("mypy", "--strict", "--no-error-summary", "--cache-dir=build/lint/mypy")),
    "tsc": (("runtime/*.ts", "interpreter/*.ts"), check_types),
    "eslint": (("*.ts", "*.js", "*.mjs"), program("node_modules/.bin/eslint", "--max-warnings=0")),
    "clang-tidy": (("*.cpp",), tidy.check),
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev lint")
    parser.add_argument("folders", nargs="*", type=Path, metavar="FOLDER", default=[ROOT])
    parser.add_argument("--only", action="append", choices=CHECKS, help="run this check alone; may be repeated")
    arguments = parser.parse_args()
    folders = [folder.resolve() for folder in arguments.folders]
    for folder in folders:
        if not folder.exists() or not folder.is_relative_to(ROOT):
            parser.error(f"{folder} is not in the project")

    failed = []
    for name in arguments.only or CHECKS:
        patterns, check = CHECKS[name]
        if files := [file for file in listed_files(patterns) if any(map((ROOT / file).is_relative_to, folders))]:
            print(f"{name}: {len(files)} files", flush=True)
            if not check(files):
                failed.append(name)
    print(f"lint failed: {', '.join(failed)}" if failed else "lint passed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
