// A Simple-DataTables list with a button in each row. The new version has a column more.
function render(root, state) {
  const names = varied(["Oak chair", "Oak chair cushion", "Lamp 17", "Steel whisk", "Bamboo teapot", "Vase"], state, {
    "Lamp 17": "Lamp 71",
  });
  const rows = [...names, ...Array.from({ length: 20 }, (_, at) => `Part ${at + 100}`)].map(
    (name) => `<tr>${state.isNew ? "<td>Acme" : ""}<td>${name}<td>$${name.length}.00<td><button>Edit</button>`,
  );
  root.innerHTML = `<table><thead><tr>${state.isNew ? "<th>Maker" : ""}<th>Name<th>Price<th>Action<tbody>${rows.join("")}</table>`;
  new simpleDatatables.DataTable(root.firstChild);
}

function controls({ isNew }) {
  const nameOf = (one) => one.closest("tr").cells[isNew ? 1 : 0].textContent;
  return [
    ...labelled("tbody button", (one) => !nameOf(one).startsWith("Part") && `${nameOf(one)}: edit`),
    ...labelled("th :is(a,button)", (one) => `sort by ${one.textContent}`),
    ...labelled("input", "search"),
    ...labelled("select", "page length"),
    ...labelled("nav :is(a,button)", (one) => `page ${one.textContent}`),
  ];
}
