"""What a scripted model is asked and may answer, whatever the wire format."""

from dataclasses import dataclass, field


@dataclass
class Tool:
    description: str
    parameters: dict
    strict: bool = False


@dataclass
class Request:
    model: str
    system: str = ""
    parts: list = field(default_factory=list)  # str for text and bytes for an image, in order
    cache_marks: list = field(default_factory=list)  # How many parts each cacheable prefix has.
    tools: dict = field(default_factory=dict)  # Tool by name
    reply_schema: dict | None = None
    strict: bool = False  # Whether the service would enforce reply_schema.
    max_output_tokens: int | None = None
    body: dict = field(default_factory=dict)  # As it came.
    headers: dict = field(default_factory=dict)  # With names in lower case.

    @property
    def text(self):
        return "\n".join(part for part in self.parts if isinstance(part, str))

    @property
    def images(self):
        return [part for part in self.parts if isinstance(part, bytes)]


@dataclass
class Call:
    """A tool call. Arguments given as a str stand for broken JSON."""

    name: str
    arguments: dict | str = field(default_factory=dict)


@dataclass
class Reply:
    """`stop` is done, cut_off, refused or malformed, or else is sent as the provider's own stop reason."""

    text: str = ""
    calls: list = field(default_factory=list)
    stop: str = "done"


@dataclass
class Fault:
    """An error in the provider's own words: bad_key, no_credit, rate_limit, overloaded, server_error, too_long or
    no_model. Two more kinds send nothing: drop closes the connection, and hang keeps it open."""

    kind: str
    retry_after: float | None = 0


@dataclass
class Raw:
    """Exactly this HTTP response. A body that is not a str goes as JSON."""

    status: int
    body: object = ""
    headers: dict = field(default_factory=dict)


@dataclass
class Usage:
    input: int
    cached: int
    output: int
    thinking: int = 3  # Part of the output.


class Rejected(Exception):
    """The real service would refuse this request."""

    def __init__(self, message, status=400):
        super().__init__(message)
        self.status = status


def require(condition, message, status=400):
    if not condition:
        raise Rejected(message, status)
