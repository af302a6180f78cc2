// Grid.js with a search, sorting, pages and a button in each row.
function render(root, state) {
  const names = varied(["Washer", "Washer M8", "Bolt 12", "Hinge", "Nut", "Spring"], state, { "Bolt 12": "Bolt 21" });
  const more = Array.from({ length: 14 }, (_, at) => `Spare ${at + 100}`);
  const columns = ["Name", "Bin", { name: "Action", sort: false, formatter: () => gridjs.h("button", {}, "Order") }];
  const data = [...names, ...more].map((name) => [name, `Bin ${name.length}`, null]);
  new gridjs.Grid({ columns, data, search: true, sort: true, pagination: { enabled: true, limit: 6 } }).render(root);
}

function controls() {
  return [
    ...labelled("td button", (one) => `order ${one.closest("tr").cells[0].textContent}`),
    ...labelled(".gridjs-sort", (one) => `sort ${one.closest("th").textContent}`),
    ...labelled(".gridjs-pages button", (one) => `page ${one.textContent}`),
    ...labelled(".gridjs-search input", "search"),
  ];
}
