// A DataTables list with a link, a box and a button in each row.
function render(root, state) {
  const names = ["Ada Byron", "Ada Yonath", "Grace Hopper", "Alan Kay", "Alan Turing", "Order 1043", "Edsger Dijkstra"];
  const more = Array.from({ length: 30 }, (_, at) => `Visitor ${at + 100}`);
  const data = [...varied(names, state, { "Order 1043": "Order 1034" }), ...more].map((name) => [
    "<input type=checkbox>",
    `<a href="/people/${name.replace(" ", "-")}">${name}</a>`,
    name.length % 2 ? "Oslo" : "Lima",
    "<button>Remove</button>",
  ]);
  $("<table class=display>")
    .appendTo(root)
    .DataTable({ data, order: [], columns: ["", "Name", "City", ""].map((title) => ({ title })) });
}

function controls() {
  const inRow = (one) =>
    /Visitor/.test(one.closest("tr").textContent) ? "" : `${one.closest("tr").cells[1].textContent}: ${one.localName}`;
  return [
    ...labelled("tbody :is(a,input,button)", inRow),
    ...labelled("thead th", (one) => one.textContent && `sort by ${one.textContent}`),
    ...labelled("[type=search]", "search"),
    ...labelled("select", "page length"),
    ...labelled(
      ".paginate_button,.dt-paging-button",
      (one) => `page ${inClass(one, /(next|previous|first|last)/) ?? one.textContent}`,
    ),
  ];
}
