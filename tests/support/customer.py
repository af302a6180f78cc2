"""A stand-in model that returns an item in the example shop, and writes the bodies for that."""

from support.snapshot import read_page
from support.standin import Call

RETURNING = """
for rows in every page of role row by button "Next" {
  if role cell item in column "Item" is visible { break }
}
click button "Return" in role row having (role cell item in column "Item")
select "Damaged" from label "Reason"
click button "Request return"
expect text of role status == "Return requested for ${item}: Damaged"
"""
ORDERS = 'return each role row having column "Item" {item: text of column "Item", state: text of column "State"}'


def customer(request):
    if request.tools:
        return [Call("run", {"code": RETURNING}), Call("done", {"answer": "The return is requested.", "body": RETURNING})]
    rows = [cells for row in read_page(request.text).all("row") if (cells := row.all("cell"))]
    return {"answer": [{"item": cells[1].name, "state": cells[3].name} for cells in rows], "found": True, "body": ORDERS,
            "one_page": "the task asks for the orders that are shown"}
