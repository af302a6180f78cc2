"""The twin of objects.hag."""

size = 100000
prices: dict[str, int] = {}
for n in range(size):
    prices.update({f"item{n}": n})
total = 0
for n in range(size):
    if f"item{n}" in prices:
        total = total + prices[f"item{n}"]
assert total == size * (size - 1) / 2
