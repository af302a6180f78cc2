"""The twin of texts.hag. CPython extends a text in place only for `+`, and only in a function's `for`."""


def main() -> None:
    size = 200000
    joined = ""
    inserted = ""
    for _ in range(size):
        if len(joined) >= size:
            break
        joined = joined + "aé"
        inserted = inserted + "aé"
    same = 0
    for at in range(size):
        if joined[at] == inserted[at : at + 1]:
            same = same + 1
    assert same == size


main()
