// A Tabulator grid with filters and pages. The new version has a column more.
function render(root, state) {
  const names = varied(["Washer", "Washer M8", "Bolt 12", "Hinge", "Nut", "Spring"], state, { "Bolt 12": "Bolt 21" });
  const data = [...names, ...Array.from({ length: 20 }, (_, at) => `Part ${at + 100}`)].map((name) => ({
    name,
    bin: `Bin ${name.length}`,
    maker: "Acme",
  }));
  const columns = [
    ...(state.isNew ? [{ title: "Maker", field: "maker", headerFilter: "input" }] : []),
    { title: "Name", field: "name", headerFilter: "input" },
    { title: "Bin", field: "bin", headerFilter: "input" },
    { title: "", formatter: "buttonCross", headerSort: false },
    { title: "", formatter: "buttonTick", headerSort: false },
  ];
  new Tabulator("#app", { data, columns, pagination: state.isNew ? true : "local", paginationSize: 6 });
}

function controls() {
  const field = (one) => one.closest("[tabulator-field]")?.getAttribute("tabulator-field");
  const inRow = (one) =>
    `${one.parentNode.querySelector("[tabulator-field=name]").textContent}: ${field(one) ?? (one.nextElementSibling?.matches(".tabulator-cell") || one.nextElementSibling?.nextElementSibling ? "cross" : "tick")}`;
  return [
    ...labelled(
      ".tabulator-cell:is([tabulator-field=name],:has(svg))",
      (one) => !/Part/.test(one.parentNode.textContent) && inRow(one),
    ),
    ...labelled(".tabulator-col-title", (one) => field(one) && `sort by ${field(one)}`),
    ...labelled(".tabulator-header-filter input", (one) => `filter by ${field(one)}`),
    ...labelled(".tabulator-page", (one) => `page ${one.dataset.page}`),
  ];
}
