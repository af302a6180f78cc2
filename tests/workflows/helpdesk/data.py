"""Makes the help desk's rows from a seed. All names are invented."""

import random
from itertools import product
from typing import Any

Row = dict[str, Any]
Tables = dict[str, list[Row]]

FIRST_NAMES = ["Orla", "Tavin", "Mirel", "Joss", "Kesia", "Brann", "Ysolde", "Pell", "Zoë", "Davor", "Nilu", "Edrik"]
LAST_NAMES = ["Quillby", "Varnock", "Thessel", "O'Drumm", "Halvik", "Marrowin", "Oskett", "Fenmoor", "Brindlow"]
THINGS = ["Printer", "Invoice page", "Calendar", "Mobile app", "Card reader", "Dashboard", "Mailbox", "Scanner"]
FAULTS = ["is slow", "shows an error", "will not start", "loses settings", "freezes", "needs an update", "is offline"]
PRIORITIES = ["Low", "Normal", "High", "Urgent"]
PLANS = ["Free", "Team", "Enterprise"]
TEAMS = ["Billing", "Devices", "Accounts"]

# Tickets, customers and agents. A page has ten rows.
SIZES = {0: (24, 16, 5), 1: (47, 34, 8), 2: (9, 7, 4), 3: (20, 20, 6)}


def look_alikes(rows: list[Row], field: str) -> list[Row]:
    """The rows whose field is a part of another row's, or all of them if there are none."""
    parts = [row for row in rows if any(row is not other and row[field].lower() in other[field].lower() for other in rows)]
    return parts or rows


def make(seed: int) -> Tables:
    draw = random.Random(seed)
    ticket_count, customer_count, agent_count = SIZES[seed and (seed - 1) % 3 + 1]

    def names(pool: list[str], count: int, *variants: str) -> list[str]:
        """Takes names from the pool. From seed 1, some are variants of the first."""
        alike = [variant.format(pool[0]) for variant in variants] if seed else []
        taken = [pool.pop(0) for _ in range(count - len(alike))] + alike
        return draw.sample(taken, count)

    def shuffled(left: list[str], right: list[str]) -> list[str]:
        return draw.sample([f"{a} {b}" for a, b in product(left, right)], len(left) * len(right))

    people = shuffled(FIRST_NAMES, LAST_NAMES)
    agents: list[Row] = [
        {"id": number, "name": name, "team": TEAMS[number % 3], "on_call": draw.random() < 0.5}
        for number, name in enumerate(names(people, agent_count, "Ana-{}"), 1)
    ]
    seats = draw.sample(range(1, 2500 if seed else 900), customer_count)
    customers: list[Row] = [
        {"id": number, "name": name, "email": f"{name[:2].lower()}{draw.randrange(10, 99)}{number}@example.com",
         "plan": PLANS[number % 3], "seats": seats.pop()}
        for number, name in enumerate(names(people, customer_count, "{}-Roe", "Ana-{}"), 1)
    ]

    def weights(rows: list[Row], extra: int) -> list[int]:
        """Gives more tickets to a few people, and to those with look-alike names."""
        busy = look_alikes(rows, "name")[0]["name"]
        return [extra if busy in row["name"] else 1 for row in rows]

    first = draw.randrange(100, 900)
    minutes = draw.sample(range(5, 400), ticket_count)
    tickets: list[Row] = [
        {"id": number, "subject": subject,
         "customer_id": draw.choices(customers, weights(customers, 5))[0]["id"],
         "agent_id": draw.choices(agents, weights(agents, 3))[0]["id"] if draw.random() < 0.85 else None,
         "status": draw.choice(["Open", "Open", "Pending", "Pending", "Closed"]),
         "priority": draw.choice(PRIORITIES), "minutes": minutes.pop()}
        for number, subject in enumerate(names(shuffled(THINGS, FAULTS), ticket_count, "{} again", "Re: {}"), first)
    ]
    return {"tickets": tickets, "customers": customers, "agents": agents}
