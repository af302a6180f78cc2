"""What the project's C++ files include, and the rules for what they may include and call."""

import functools
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PUBLIC = Path("runtime/include")

# Each top folder, with those that it may include besides itself.
LAYERS: dict[str, set[str]] = {
    "grammar": set(),
    "runtime": set(),
    "stdlib": {"grammar", "runtime"},
    "codegen": {"grammar", "runtime", "stdlib"},
    "interpreter": {"grammar", "runtime", "stdlib", "codegen"},
    "cli": {"grammar", "runtime", "codegen", "interpreter", "stdlib"},
}
# The folders inside each top one. A file may include its own folder and those on earlier lines. "." is the top
# folder itself, and a folder that is not listed may not have C++ files.
ROOMS: dict[str, str] = {
    "grammar": ".",
    "runtime": """
        include/hag
        core
        secrets
        platform
        net
        schema
        llm mcp
        protocol
        protocol/cdp
        browser/hosts
        browser/context
        browser/locate browser/setup
        browser/input
        browser/steps
        browser
        ir
        agent
        capture/person capture/run""",
    "stdlib": """
        values
        functions
        browser
        .""",
    "codegen": """
        emit
        emit/hag
        lock emit/typed
        emit/cpp emit/playwright
        import
        import/browser_use import/chrome import/hyperagent import/mapper import/playwright import/run import/selenium import/stagehand
        .""",
    "interpreter": """
        check report
        parallel
        check/warnings eval export
        lock
        author
        policy
        runner
        api""",
    "cli": """
        suite
        settings
        scripts
        session lsp playback repl serve
        front manual map mcp shell
        commands
        .""",
}
INCLUDE = re.compile(r'\s*#\s*include\s*[<"]([^>"]+)[>"]')

CDP = Path("runtime/protocol/cdp")
# A method or an event of the protocol, such as "Page.navigate".
CDP_NAME = re.compile(r'"(Accessibility|Browser|Console|DOM\w*|Emulation|Fetch|Input|Inspector|IO|Log|Network|Page'
                      r'|Runtime|Security|Storage|Target)\.([a-z]\w*)?"')
# Such as `verb == "click"` or `verb.starts_with("scroll")`. Traits answer these questions.
VERB_SPELLING = re.compile(r'\bverb\s*[=!]=\s*"|\bverb\.(starts|ends)_with\(')

PLATFORM = Path("runtime/platform")
# Linux's own headers, files and calls, and others that POSIX.1-2017 lacks.
LINUX_ONLY = re.compile(
    r'<(linux/|asm/|sys/(prctl|syscall|epoll|inotify|\w+fd|sendfile|sysinfo|auxv|random)\.h|malloc\.h)'
    r'|"/(proc|sys|dev/shm)\b'
    r"|\b(prctl|syscall|pidfd_\w+|eventfd|signalfd|timerfd_\w+|memfd_create|epoll_\w+|inotify_\w+|landlock_\w+"
    r"|close_range|closefrom|pipe2|accept4|dup3|ppoll|execvpe|renameat2|statx|getrandom|sched_[gs]etaffinity|\w+_np)\("
    r"|\b(SO_PEERCRED|SOCK_CLOEXEC|SOCK_NONBLOCK|POLLRDHUP|O_PATH|O_TMPFILE|POSIX_SPAWN_SETSID|__linux__)\b")


@functools.cache
def included_names(file: Path) -> list[tuple[int, str]]:
    """The line and the name of each #include. Paths here are relative to the root."""
    lines = (ROOT / file).read_text(encoding="utf-8").splitlines()
    return [(number, match[1]) for number, line in enumerate(lines, 1) if (match := INCLUDE.match(line))]


def project_file(name: str, includer: Path) -> Path | None:
    """The project's file that an #include means, if it is not a library's."""
    for folder in (includer.parent, Path(), PUBLIC):
        if (path := (ROOT / folder / name).resolve()).is_file() and path.is_relative_to(ROOT):
            return path.relative_to(ROOT)
    return None


def closure(files: Iterable[Path]) -> set[Path]:
    """The files, and all of the project's files that they include, however indirectly."""
    found: set[Path] = set()
    pending = list(files)
    while pending:
        if (file := pending.pop()) not in found:
            found.add(file)
            pending += filter(None, (project_file(name, file) for _, name in included_names(file)))
    return found


def sees_boost(file: Path) -> bool:
    return any(name.startswith("boost/") for seen in closure([file]) for _, name in included_names(seen))


def rank(file: Path) -> int:
    """The line of ROOMS that has the file's folder, or -1."""
    room = file.parent.relative_to(file.parts[0]).as_posix()
    lines = ROOMS[file.parts[0]].splitlines()
    return next((number for number, line in enumerate(lines) if room in line.split()), -1)


def objection(file: Path, name: str) -> str | None:
    """Why `file` may not include `name`, if it may not."""
    target = project_file(name, file)
    if not file.is_relative_to("runtime/net") and (name.startswith("boost/") or (target and sees_boost(target))):
        return "only runtime/net may see Boost"
    if target is None:
        return None
    if file.is_relative_to(PUBLIC) and not target.is_relative_to(PUBLIC):
        return "a public header may include only public ones"
    top, other = file.parts[0], target.parts[0]
    if top in LAYERS and other != top and other not in LAYERS[top]:
        return f"{top} may not depend on {other}"
    if top in LAYERS and other == top and file.parent != target.parent and rank(target) >= rank(file):
        return f"{target.parent} does not come before {file.parent} in the order of tools/includes.py"
    if target.is_relative_to(CDP) and not file.is_relative_to(CDP) and target.name != "cdp.hpp" and top != "tests":
        return f"only cdp.hpp may be seen from outside {CDP}"
    return None


def violations(files: Iterable[Path]) -> Iterator[str]:
    for file in files:
        for line, name in included_names(file):
            if reason := objection(file, name):
                yield f"{file}:{line}: error: includes {name}, but {reason}"
        if file.parts[0] not in LAYERS:
            continue
        if rank(file) < 0:
            yield f"{file}:1: error: {file.parent} has no place in the order of tools/includes.py"
        for line, text in enumerate((ROOT / file).read_text(encoding="utf-8").splitlines(), 1):
            if not file.is_relative_to(PLATFORM) and (match := LINUX_ONLY.search(text)):
                yield f"{file}:{line}: error: has `{match[0]}`, but only {PLATFORM} may go beyond POSIX"
            if not file.is_relative_to(CDP) and (match := CDP_NAME.search(text)):
                yield f"{file}:{line}: error: has {match[0]}, but only {CDP} may name the protocol's commands"
            if VERB_SPELLING.search(text):
                yield f"{file}:{line}: error: compares a verb's spelling; ask has_trait() or operand_index()"
