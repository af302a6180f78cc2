"""The twin of lists.hag, with a set for what has been seen."""

from typing import Any


def add(items: list[int], item: int) -> list[int]:
    items.append(item)
    return items


size = 100000
numbers: list[int] = []
order: dict[str, Any] = {"id": 1, "items": []}
seen: set[int] = set()
for n in range(size):
    numbers = add(numbers, n)
    order["items"].append(n)
    if n // 2 not in seen:
        seen.add(n // 2)
assert len(numbers) + len(order["items"]) + len(seen) == size * 2.5
