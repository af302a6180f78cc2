"""What the tests of docs/reference/limits.md share. Those of the server are in tests/cli/server/test_limits.py."""

from support import HagTest

MIB = 1 << 20


def doubled(name, times, seed="x"):
    """Lines that make a long text quickly."""
    return f'let {name} = "{seed}"\nfor _ in range({times}) {{ {name} = {name} + {name} }}\n'


class LimitTest(HagTest):
    def refuses(self, source, words, *arguments, status=2, **options):
        said = self.run_script(source, *arguments, status=status, **options).stderr
        self.assertIn(words, said[:5000])
        self.assertLess(len(said), 5000, "a refusal does not repeat what was too large")

    def sparse(self, name, size):
        """A file of zeros that takes no room."""
        with open(self.folder / name, "wb") as file:
            file.truncate(size)
        return name
