"""Small pages whose data a test can change."""


def product(price="10", stock="1", outcome="Saved"):
    return f"""<h1>Product</h1><label>Price <input id=price value="{price}"></label><label>Stock <input value="{stock}"></label>
      <button onpointerdown="this.dataset.does = 'save-' + price.value" onclick="said.textContent = '{outcome}'">Save</button>
      <p id=said></p>"""


def table(headings, rows):
    lines = "".join("<tr class=line>" + "".join(f"<td>{cell}</td>" for cell in row) for row in rows)
    return f"<table><thead><tr>{''.join(f'<th>{heading}' for heading in headings)}<tbody>{lines}</table>"


def lamps(**prices):
    return table(["Name", "Price"], [(f'<a href="#" data-does="{name}" onclick="return false">{name}</a>', f"${price}")
                                     for name, price in prices.items()])


def invoices(*states):
    remind = """<button onclick="this.closest('tr').cells[1].textContent = 'Reminded'" data-does="{}">Remind</button>"""
    return table(["Invoice", "State", "Action"], [(f"No. {100 + at}", state, remind.format(at)) for at, state in enumerate(states)])
