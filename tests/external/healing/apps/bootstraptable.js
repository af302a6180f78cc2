// Bootstrap Table, in Chinese, on Bootstrap 3 and then on Bootstrap 5.
function render(root, state) {
  const names = varied(["张伟", "张伟明", "王芳", "订单 1043", "李娜", "刘洋"], state, { "订单 1043": "订单 1034" });
  const data = [...names, ...Array.from({ length: 24 }, (_, at) => `访客 ${at + 100}`)].map((name) => ({
    name,
    city: name.length % 2 ? "北京" : "上海",
  }));
  const columns = [
    { checkbox: true },
    { field: "name", title: "姓名", sortable: true },
    { field: "city", title: "城市", sortable: true },
    { title: "操作", formatter: () => "<button>编辑</button> <button>删除</button>" },
  ];
  root.innerHTML = "<style>i{display:inline-block;min-width:1em;min-height:1em}</style><table></table>";
  $("table").bootstrapTable({
    data,
    columns,
    search: true,
    pagination: true,
    pageSize: 7,
    detailView: true,
    showColumns: true,
    showRefresh: !state.isChanged,
    showToggle: true,
    showPaginationSwitch: true,
  });
}

function controls() {
  const inRow = (one) => {
    const name = one.closest("tr").cells[2].textContent;
    return !name.startsWith("访客") && `${name}: ${one.matches("button") ? one.textContent : one.localName}`;
  };
  return [
    ...labelled("tbody :is(a,input,button)", inRow),
    ...labelled("thead .sortable", (one) => `sort by ${one.parentNode.dataset.field}`),
    ...labelled("[name=btSelectAll]", "select all"),
    ...labelled(".search input", "search"),
    ...labelled(".fixed-table-toolbar button", (one) => one.name || "columns"),
    ...labelled(".page-list button", "page size"),
    ...labelled("ul.pagination a", (one) => `page ${inClass(one.parentNode, /page-(pre|next)\b/) ?? one.textContent}`),
  ];
}
