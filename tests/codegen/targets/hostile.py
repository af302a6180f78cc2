"""A script that has each of the seeded texts in every place where source code can hold one."""

import random
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2]))
from codegen.texts import PIECES  # noqa: E402

MORE = ["`", "\r", "\x00", "\\`", "@ts-expect-error", 'R"(', "__proto__", "HAG_TRY(", "</script>", "\u2029", "\x85"]


def texts():
    generator = random.Random(2)
    mixed = ["".join(generator.choices(PIECES + MORE, k=generator.randint(2, 8))) for _ in range(30)]
    return [*PIECES, *MORE, *mixed]


def inside_quotes(text):
    return "".join(f"\\u{{{ord(character):x}}}" for character in text)


def script():
    lines = ['let x = "-"']
    for text in texts():
        written = inside_quotes(text)
        comment = "".join(character for character in text if character not in "\r\n\x00")
        lines += [f"# {comment}", f'output ["{written}", "{written}${{x}}{written}", {{"{written}": 1}}]']
    everything = inside_quotes("".join(texts()))
    return "\n".join([*lines, f'task "{everything}" {{ output js "text" using {{text: "{everything}"}} }}', ""])


def output():
    return [*([text, f"{text}-{text}", {text: 1}] for text in texts()), "".join(texts())]


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(script(), encoding="utf-8")
