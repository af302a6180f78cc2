"""Links the default build's objects again, so that the program needs glibc 2.28 and no other library.

Every other library goes in as Debian's static one. glibc itself cannot, since iconv and getaddrinfo load its modules.
The linker is given a real glibc 2.28, so a call that is newer fails here and not on a user's machine. Such a call
belongs in old_glibc.cpp.
"""

import os
import re
import shlex
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from debian import source_of
from project import BUILD, output_of

HERE = Path(__file__).parent
WORK = BUILD / "portable"
SYSROOT = BUILD / "sysroot_linux-64" / "x86_64-conda-linux-gnu" / "sysroot"
LIBRARIES = Path("/usr/lib/x86_64-linux-gnu")
ZONES = Path("/usr/share/zoneinfo")

# Debian has no static build of these, so they are compiled from its sources.
UNARCHIVED = {"libcctz": ("libcctz-dev", r"(civil_time|time_zone|zone_info)\w*(?<!_test)\.cc"),
              "libfmt": ("libfmt-dev", r"(format|os)\.cc")}
# What a shared library would have brought with it.
NEEDS = {"libedit": ["libtinfo", "libbsd", "libmd"]}


def compile_all(sources: list[Path], *options: str) -> list[Path]:
    def compile_one(source: Path) -> Path:
        made = WORK / f"{source.stem}.o"
        output_of("ccache", "g++", "-std=c++20", "-O2", "-DNDEBUG", "-fstack-protector-strong", "-ffunction-sections",
                  *options, "-c", source, "-o", made)
        return made

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(compile_one, sources))


def archive_from_source(name: str) -> Path:
    package, pattern = UNARCHIVED[name]
    sources = sorted(file for file in (source_of(package) / "src").iterdir() if re.fullmatch(pattern, file.name))
    archive = WORK / f"{name}.a"
    archive.unlink(missing_ok=True)
    output_of("ar", "rcs", archive, *compile_all(sources))
    return archive


def write_zone_table() -> None:
    """For zones.cpp. The compiler keeps one copy of the zones that are alike."""
    lines = [line.split() for line in (ZONES / "tzdata.zi").read_text(encoding="utf-8").splitlines()]
    names = [words[1] for words in lines if words[0] == "Z"] + [words[2] for words in lines if words[0] == "L"]
    literals = {name: "".join(f"\\{byte:o}" for byte in (ZONES / name).read_bytes()) for name in names}
    (WORK / "zones.inc").write_text("".join(f'{{"{name}", "{literal}"sv}},\n' for name, literal in literals.items()))


def inputs_of(program: str) -> list[Path]:
    """The objects and libraries that the default build links, in order."""
    command = output_of("ninja", "-t", "commands", "-s", program)
    return [BUILD / word for word in shlex.split(command) if re.search(r"\.(o|a|so[.\d]*)$", word)]


def link(folder: Path) -> set[Path]:
    """Writes hag and hag-main. Gives a file of each Debian package whose code or data went into them."""
    WORK.mkdir(exist_ok=True)
    write_zone_table()
    old_glibc, zones = compile_all([HERE / "old_glibc.cpp", HERE / "zones.cpp"], "-Wall", "-Wextra", "-Werror", f"-I{WORK}")
    wrapped = re.findall(r"\b__wrap_(\w+)", output_of("nm", "--defined-only", old_glibc))
    compiled = {name: archive_from_source(name) for name in UNARCHIVED}
    compiler_library = Path(output_of("g++", "-print-file-name=libstdc++.a").strip())
    taken = {ZONES / "tzdata.zi", compiler_library}

    def static(file: Path) -> list[Path]:
        if file.suffix in (".o", ".a"):
            return [file]
        name = file.name.partition(".")[0]
        archives = [LIBRARIES / f"{library}.a" for library in [name, *NEEDS.get(name, [])]]
        taken.update([LIBRARIES / f"{name}.so"] if name in compiled else archives)
        return [compiled[name]] if name in compiled else archives

    for program, additions in ("hag", [old_glibc]), ("hag-main", [old_glibc, zones]):
        inputs = [archive for file in inputs_of(program) for archive in static(file)]
        output_of("g++", "-o", folder / program, "-s", f"--sysroot={SYSROOT}", f"-B{SYSROOT}/usr/lib64", f"-L{SYSROOT}/usr/lib64",
                  "-static-libstdc++", "-static-libgcc", "-Wl,--as-needed,--gc-sections",
                  *(f"-Wl,--wrap={name}" for name in wrapped),
                  *additions, "-Wl,--start-group", *inputs, "-Wl,--end-group", "-pthread", "-ldl")
    return taken
