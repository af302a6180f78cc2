"""A request's page as a model reads it, for stand-ins that answer from what they are shown."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

QUOTED = r'"(?:[^"\\]|\\.)*"'
LINE = re.compile(rf"( *)([a-z]*) ?({QUOTED})?(?: \[(e\d+)\])?((?: [a-z-]+(?:={QUOTED})?)*)")


@dataclass(eq=False)
class Node:
    """One line. The role of plain text is ""."""

    role: str = ""
    name: str = ""
    ref: str = ""
    states: set[str] = field(default_factory=set)
    details: dict[str, str] = field(default_factory=dict)
    children: list["Node"] = field(default_factory=list)

    def __iter__(self) -> Iterator["Node"]:
        """Everything inside, in order."""
        for child in self.children:
            yield child
            yield from child

    def all(self, role: str | None = None, name: str | None = None) -> list["Node"]:
        return [node for node in self if role in (None, node.role) and name in (None, node.name)]

    def one(self, role: str | None = None, name: str | None = None) -> "Node":
        found = self.all(role, name)
        if not found:
            raise LookupError(f"no {role} {name!r} among {[(node.role, node.name) for node in self]}")
        return found[0]

    @property
    def text(self) -> str:
        return " ".join(node.name for node in [self, *self] if node.name)


def page_text(prompt: str) -> str:
    """The lines under the prompt's "# Page" heading."""
    return prompt.partition("\n# Page\n")[2].partition("\n# ")[0]


def read_page(prompt: str) -> Node:
    root = Node()
    path = [(-1, root)]
    for line in page_text(prompt).split("\n"):
        if more := re.fullmatch(rf" *([a-z-]*)\+({QUOTED})", line):
            last = path[-1][1]
            if more[1]:
                last.details[more[1]] = last.details.get(more[1], "") + json.loads(more[2])
            else:
                last.name += json.loads(more[2])
        elif line and (match := LINE.fullmatch(line)):
            indent, role, name, ref, rest = match.groups()
            words = re.findall(rf" ([a-z-]+)(?:=({QUOTED}))?", rest)
            node = Node(role, json.loads(name or '""'), ref or "", {key for key, value in words if not value},
                        {key: json.loads(value) for key, value in words if value})
            while path[-1][0] >= len(indent):
                path.pop()
            path[-1][1].children.append(node)
            path.append((len(indent), node))
    return root
