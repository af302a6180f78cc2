"""Fixed rules that play MiniWoB++ as a model would: from the prompt alone, and through the model's tools.

A rule is chosen by the task's wording. It yields the calls of one reply, and then finds the next page in `page`.
"""

import calendar
import re
from collections.abc import Callable, Iterator
from datetime import datetime

from support.snapshot import Node, read_page
from support.standin import Call, Request

Moves = Iterator[Call | list[Call]]
RULES: list[tuple[str, Callable[..., Moves]]] = []


class Solver:
    """The answer function for one episode."""

    def __init__(self) -> None:
        self.page = Node()
        self.moves: Moves | None = None

    def __call__(self, request: Request) -> Call | list[Call]:
        task = request.text.split("\n")[1]
        self.page.children = [node for node in read_page(request.text).children if node.name != task]
        self.moves = self.moves or self.begin(task)
        try:
            return next(self.moves, Call("done", {"answer": "done"}))
        except LookupError as missing:
            return Call("fail", {"reason": str(missing)})

    def begin(self, task: str) -> Moves:
        for wording, solve in RULES:
            if match := re.match(wording, task):
                return solve(self.page, *match.groups())
        return iter([Call("fail", {"reason": "no rule fits this task"})])


def rule(wording: str) -> Callable[[Callable[..., Moves]], None]:
    return lambda solve: RULES.append((wording, solve))


def click(node: Node) -> Call:
    return Call("click", {"ref": node.ref})


def fill(node: Node, text: object) -> Call:
    return Call("fill", {"ref": node.ref, "text": str(text)})


def submit(page: Node) -> Call:
    return click(page.one(name="Submit"))


def answer_with(page: Node, text: object) -> list[Call]:
    return [fill(page.all("textbox")[-1], text), submit(page)]


def with_detail(page: Node, name: str, part: str) -> list[Node]:
    return [node for node in page if part in node.details.get(name, "")]


def after(page: Node, start: Node) -> Node:
    """All that follows `start`."""
    nodes = list(page)
    return Node(children=nodes[nodes.index(start) + 1:])


@rule(r'Click on the "(.*)" button')
def click_button(page: Node, name: str) -> Moves:
    yield click(page.one("button", name))


@rule(r'Click on the link "(.*)"')
def click_link(page: Node, name: str) -> Moves:
    yield click(page.one("clickable", name))


@rule(r'(?:Switch between the tabs|Expand the sections below,) to find and click on the link "(.*)"')
def search_panels(page: Node, name: str) -> Moves:
    for tab in page.all("tab"):
        if not page.all("clickable", name):
            yield click(tab)
    yield click(page.one("clickable", name))


@rule(r"Close the dialog box")
def close_dialog(page: Node) -> Moves:
    yield click(page.one("button", "Close"))


@rule(r"Select (.*) from the (?:scroll )?list")
def choose(page: Node, names: str) -> Moves:
    yield [Call("select", {"ref": page.children[0].ref, "options": names.split(", ")}), submit(page)]


@rule(r"Select (.*) as the date")
def pick_date(page: Node, written: str) -> Moves:
    date = datetime.strptime(written, "%m/%d/%Y")
    yield click(page.one("textbox"))
    while f"{calendar.month_name[date.month]} {date.year}" not in page.text:
        yield click(page.one(name="Prev"))
    yield click(page.one("link", str(date.day)))
    yield submit(page)


@rule(r"Select (-?\d+) with the slider")
def slide(page: Node, wanted: str) -> Moves:
    handle = with_detail(page, "class", "slider-handle")[0]
    while gap := int(wanted) - int(page.one("").name):
        yield [Call("press", {"key": "ArrowRight" if gap > 0 else "ArrowLeft", "ref": handle.ref})] * min(abs(gap), 25)
    yield submit(page)


@rule(r"Select (-?\d+) with the spinner")
def spin(page: Node, wanted: str) -> Moves:
    arrow = with_detail(page, "class", "spinner-up" if int(wanted) > 0 else "spinner-down")[0]
    yield [click(arrow)] * abs(int(wanted)) + [submit(page)]


@rule(r"Select (.*) and click Submit")
def tick(page: Node, names: str) -> Moves:
    boxes = [node for node in page if node.role in ("checkbox", "radio") and node.name in names.split(", ")]
    yield [*(Call("check", {"ref": box.ref, "checked": True}) for box in boxes), submit(page)]


@rule(r"Select (\S+)$")
def follow_menu(page: Node, path: str) -> Moves:
    *parents, last = path.split(">")
    for name in parents:
        yield [Call("hover", {"ref": page.one("menuitem", name).ref}), Call("wait", {"seconds": 0.5})]
    yield click(page.all("menuitem", last)[-1])


@rule(r"Enter (\S+) as the date")
def enter_date(page: Node, written: str) -> Moves:
    yield answer_with(page, datetime.strptime(written, "%m/%d/%Y").date())


@rule(r"Enter (.*) as the time")
def enter_time(page: Node, written: str) -> Moves:
    yield answer_with(page, f"{datetime.strptime(written, '%I:%M %p'):%H:%M}")


@rule(r'Enter the password "(.*)" into both')
def enter_password(page: Node, password: str) -> Moves:
    yield [*(fill(field, password) for field in page.all("textbox")), submit(page)]


@rule(r'Enter the username "(.*)" and the password "(.*)" into')
def log_in(page: Node, *texts: str) -> Moves:
    yield [*map(fill, page.all("textbox"), texts), click(page.one("button", "Login"))]


@rule(r"Copy the text in the textarea")
def copy(page: Node) -> Moves:
    yield answer_with(page, page.one("textbox").details["value"])


@rule(r"Find the last word in the text area")
def last_word(page: Node) -> Moves:
    yield answer_with(page, page.one("textbox").details["value"].split()[-1].strip(".,"))


@rule(r"Find the (\d+|last)\w* word in the paragraph")
def nth_word(page: Node, rank: str) -> Moves:
    yield answer_with(page, page.one("").name.split()[-1 if rank == "last" else int(rank) - 1].strip(".,"))


@rule(r"Enter the value of (.*) into")
def read_table(page: Node, key: str) -> Moves:
    yield answer_with(page, after(page, page.one("cell", key)).one("cell").name)


@rule(r"Solve the math problem")
def calculate(page: Node) -> Moves:
    left, sign, right, _ = page.one("").name.split()
    yield answer_with(page, {"+": int.__add__, "-": int.__sub__, "x": int.__mul__}[sign](int(left), int(right)))


@rule(r"Guess the number")
def guess(page: Node) -> Moves:
    low, high = 0, 9
    while low <= high and "Correct" not in page.text:
        middle = (low + high) // 2
        yield [fill(page.one("spinbutton"), middle), submit(page)]
        low, high = (middle + 1, high) if "higher" in page.text else (low, middle - 1)


@rule(r'Enter an item that starts with "(.*?)"(?: and ends with "(.*)")?')
def complete(page: Node, start: str, end: str | None) -> Moves:
    yield [Call("type", {"ref": page.one("textbox").ref, "text": start}), Call("wait", {"seconds": 0.5})]
    yield click([node for node in page if node.name.startswith(start) and node.name.endswith(end or "")][0])
    yield submit(page)


@rule(r'Navigate through the file tree.* named "(.*)"')
def walk_tree(page: Node, name: str) -> Moves:
    while not page.all(name=name):
        yield click(with_detail(page, "class", "expandable-hitarea")[0])
    yield click(page.one(name=name))


@rule(r'Use the textbox to enter "(.*)" and press "Search", then find and click the (\d+)')
def search(page: Node, term: str, rank: str) -> Moves:
    yield [fill(page.one("textbox"), term), click(page.one("button", "Search"))]
    number, place = divmod(int(rank) - 1, 3)
    if number:
        yield click(page.one("link", str(number + 1)))
    yield click(page.all("link")[place])


@rule(r'For the user (@\S+), click on the "(.*)" button')
def react(page: Node, user: str, action: str) -> Moves:
    def post() -> Node:
        return after(page, [node for node in page if user in node.name.split()][0])

    if action in ("Reply", "Retweet", "Like"):
        yield click(with_detail(post(), "class", action.lower())[0])
    else:
        yield click(with_detail(post(), "class", "more")[0])
        yield click([node for node in post() if node.name.startswith(action)][0])


@rule(r"Find the email by (\S+) and click the trash icon")
def delete_email(page: Node, sender: str) -> Moves:
    yield click(with_detail(after(page, page.one(name=sender)), "class", "trash")[0])


@rule(r"Find (\S+) in the contact book and click on their (\w+)")
def find_contact(page: Node, name: str, field: str) -> Moves:
    while not page.all("heading", name):
        yield click(page.one("link", ">"))
    yield click(after(page, page.one(name=f"{field.title()}:")).one("clickable"))


@rule(r"Search for (.*) movies directed by (.*) from year (\d+)")
def search_movies(page: Node, *texts: str) -> Moves:
    fields = [after(page, page.one(name=name)).one("textbox") for name in ("Genre", "Director", "Year")]
    yield [*map(fill, fields, texts), submit(page)]


@rule(r"Click on the numbers in ascending order")
def count_up(page: Node) -> Moves:
    # The numbers vanish at the first click, and leave their boxes.
    yield click(page.one(name="1"))
    for number in range(2, 6):
        yield Call("look", {"at": "tags", "query": "rect"})
        yield click(with_detail(page, "tag", f'data-index="{number}"')[0])


@rule(r"Click on the grid coordinate (\(.*\))")
def click_point(page: Node, point: str) -> Moves:
    yield Call("look", {"at": "tags", "query": "circle"})
    yield click(with_detail(page, "tag", point)[0])


@rule(r"Click on the (\w+) colored box")
def click_colour(page: Node, colour: str) -> Moves:
    yield Call("look", {"at": "tags", "query": "div"})
    yield click(with_detail(page, "tag", f'data-color="{colour}"')[0])


@rule(r"Drag (\S+) (up|down|to the) (\w+)")
def reorder(page: Node, name: str, way: str, where: str) -> Moves:
    items = page.all("listitem")
    start = [item.text for item in items].index(name)
    places = {"up": start - 1, "down": start + 1, "top": 0, "bottom": -1}
    end = places.get(way, places.get(where))
    yield Call("drag", {"ref": items[start].ref, "to": items[int(where[0]) - 1 if end is None else end].ref})
