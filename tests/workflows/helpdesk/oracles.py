"""For each task: its params for a seed, and the right rows and answer.

An oracle is given a seed's rows, and makes the right change to them.
"""

from collections.abc import Callable
from dataclasses import dataclass
from operator import itemgetter

from data import PLANS, PRIORITIES, TEAMS, Row, Tables, look_alikes


@dataclass(frozen=True)
class Expected:
    params: dict[str, object]
    answer: object = None  # None if the task has no output
    rejected: bool = False  # the server refuses the save, so the run has to fail


Oracle = Callable[[Tables, int], Expected]
ORACLES: dict[str, Oracle] = {}


def oracle(function: Oracle) -> Oracle:
    ORACLES[function.__name__] = function
    return function


def pick(rows: list[Row], field: str = "name") -> Row:
    """A row that has look-alikes, where the seed has any."""
    candidates = look_alikes(rows, field)
    return candidates[len(candidates) // 3]


def tickets_of(tables: Tables, field: str, person: Row, *statuses: str) -> list[Row]:
    return [ticket for ticket in tables["tickets"] if ticket[field] == person["id"] and ticket["status"] in statuses]


def with_tickets(tables: Tables, table: str, some: bool, *statuses: str) -> tuple[Row, list[Row]]:
    """Someone with many tickets in these statuses, or else with the fewest, and those tickets."""
    people = look_alikes(tables[table], "name") if some else tables[table]
    pairs = [(person, tickets_of(tables, f"{table[:-1]}_id", person, *statuses)) for person in people]
    return sorted(pairs, key=lambda pair: len(pair[1]))[-1 if some else 0]


@oracle
def priority(tables: Tables, seed: int) -> Expected:
    ticket = pick(tables["tickets"], "subject")
    ticket["priority"] = [other for other in PRIORITIES if other != ticket["priority"]][seed % 3]
    return Expected({"subject": ticket["subject"], "priority": ticket["priority"]})


@oracle
def create(tables: Tables, seed: int) -> Expected:
    customer = pick(tables["customers"])
    subject = ["Cannot reset password", "Refund for order 4471", "Badge won't scan", "Export is empty (CSV)"][seed % 4]
    level = PRIORITIES[(seed + 2) % 4]
    number = max(ticket["id"] for ticket in tables["tickets"]) + 1
    tables["tickets"].append({"id": number, "subject": subject, "customer_id": customer["id"], "agent_id": None,
                              "status": "Open", "priority": level, "minutes": 0})
    return Expected({"customer": customer["name"], "subject": subject, "priority": level}, number)


@oracle
def email(tables: Tables, seed: int) -> Expected:
    customer = pick(tables["customers"])
    if seed % 3 == 2:
        taken = next(other["email"] for other in tables["customers"] if other is not customer)
        return Expected({"name": customer["name"], "email": taken}, rejected=True)
    customer["email"] = f"office{seed + 7}@example.org"
    return Expected({"name": customer["name"], "email": customer["email"]})


@oracle
def delete(tables: Tables, seed: int) -> Expected:
    ticket = pick(tables["tickets"], "subject")
    tables["tickets"].remove(ticket)
    return Expected({"subject": ticket["subject"]})


@oracle
def close(tables: Tables, seed: int) -> Expected:
    agent, tickets = with_tickets(tables, "agents", seed % 3 != 2, "Pending")
    for ticket in tickets:
        ticket["status"] = "Closed"
    return Expected({"agent": agent["name"]})


@oracle
def escalate(tables: Tables, seed: int) -> Expected:
    ticket = pick(tables["tickets"], "subject")
    agent = pick([agent for agent in tables["agents"] if agent["id"] != ticket["agent_id"]])
    limit = ticket["minutes"] + [-4, -1, 30, 0][seed % 4]
    if ticket["minutes"] > limit:
        ticket["agent_id"] = agent["id"]
    return Expected({"subject": ticket["subject"], "limit": limit, "agent": agent["name"]})


@oracle
def addtime(tables: Tables, seed: int) -> Expected:
    customer, tickets = with_tickets(tables, "customers", seed % 3 != 2, "Open")
    minutes = 15 + 10 * seed
    for ticket in tickets:
        ticket["minutes"] += minutes
    return Expected({"customer": customer["name"], "minutes": minutes})


@oracle
def pages(tables: Tables, seed: int) -> Expected:
    return Expected({}, [{"name": customer["name"], "seats": customer["seats"]} for customer in tables["customers"]])


@oracle
def total(tables: Tables, seed: int) -> Expected:
    agent, tickets = with_tickets(tables, "agents", seed % 3 != 2, "Open", "Pending")
    return Expected({"agent": agent["name"]}, sum(ticket["minutes"] for ticket in tickets))


@oracle
def largest(tables: Tables, seed: int) -> Expected:
    plan = PLANS[(seed + 1) % 3]
    customer = max((row for row in tables["customers"] if row["plan"] == plan), key=itemgetter("seats"))
    return Expected({"tarif": plan}, {"name": customer["name"], "plaetze": customer["seats"]})


@oracle
def oncall(tables: Tables, seed: int) -> Expected:
    covered = {team: any(agent["on_call"] for agent in tables["agents"] if agent["team"] == team) for team in TEAMS}
    team = next((team for team in TEAMS if covered[team] == (seed % 3 != 2)), TEAMS[0])
    return Expected({"team": team}, covered[team])


@oracle
def show(tables: Tables, seed: int) -> Expected:
    agent = pick(tables["agents"])
    return Expected({"name": agent["name"]}, agent["name"])
