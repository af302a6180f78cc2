"""A stand-in model that returns an item in the example shop, from the page that it is shown."""

import re

from support.snapshot import read_page
from support.standin import Call


def return_item(page, item):
    if any("Return requested" in node.text for node in page):
        return Call("done", {"answer": "The return is requested."})
    if page.all("dialog"):
        return [Call("select", {"ref": page.one("combobox", "Reason").ref, "options": ["Damaged"]}),
                Call("click", {"ref": page.one("button", "Request return").ref})]
    [row] = [row for row in page.all("row") if item in row.text]
    return Call("click", {"ref": row.one("button", "Return").ref})


def customer(request):
    page = read_page(request.text)
    if not request.tools:
        rows = [cells for row in page.all("row") if (cells := row.all("cell"))]
        return {"answer": [{"item": cells[1].name, "state": cells[3].name} for cells in rows], "found": True}
    return return_item(page, re.search(r"return the (.*?) as damaged", request.text)[1])
