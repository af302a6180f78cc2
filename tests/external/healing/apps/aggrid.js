// AG Grid with a box and a button in each row. The new version has a column more.
function render(root, state) {
  root.className = "ag-theme-balham";
  root.style.height = "500px";
  const names = varied(["Washer", "Washer M8", "Bolt 12", "Hinge", "Nut", "Spring"], state, { "Bolt 12": "Bolt 21" });
  const columnDefs = [
    { field: "name", headerName: "Name", checkboxSelection: true, sortable: true },
    ...(state.isNew ? [{ field: "maker" }] : []),
    { field: "bin", headerName: "Bin", sortable: true },
    { headerName: "Action", cellRenderer: () => "<button>Order</button>" },
  ];
  const options = {
    columnDefs,
    rowData: names.map((name) => ({ name, bin: `Bin ${name.length}`, maker: "Acme" })),
    rowSelection: "multiple",
  };
  if (state.isNew) agGrid.createGrid(root, options);
  else new agGrid.Grid(root, options);
}

function controls() {
  const inRow = (one) =>
    `${one.closest(".ag-row").querySelector("[col-id=name]").textContent.trim()}: ${one.matches("button") ? "order" : "select"}`;
  return [
    ...labelled(".ag-row :is(button,.ag-selection-checkbox)", inRow),
    ...labelled(".ag-header-cell-text", (one) => `heading ${one.textContent}`),
  ];
}
