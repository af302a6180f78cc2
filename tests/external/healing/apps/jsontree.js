// The tree view of JSON Editor Online.
function render(root, state) {
  const keys = varied(["billing", "shipping", "invoice1043", "contact", "contacts"], state, { invoice1043: "invoice1034" });
  new JSONEditor(
    root,
    { mode: "tree", modes: ["tree", "view"], search: !state.isChanged },
    Object.fromEntries(keys.map((key) => [key, { note: key }])),
  );
}

function controls() {
  const inRow = (one) => {
    const key = one.closest("table.jsoneditor-tree>tbody>tr").querySelector(".jsoneditor-field")?.textContent;
    return key && `${key}: ${inClass(one, /jsoneditor-(dragarea|contextmenu|collapsed|field)/)}`;
  };
  return [
    ...labelled("table.jsoneditor-tree :is(button:not(.jsoneditor-invisible),.jsoneditor-field)", inRow),
    ...labelled(".jsoneditor-menu button", (one) =>
      inClass(one, /jsoneditor-(expand-all|collapse-all|modes|refresh|next|previous)/),
    ),
    ...labelled(".jsoneditor-search input", "search"),
  ];
}
