// A list page made of Ant Design's components, in Japanese.
function render(root, state) {
  const { Button, Checkbox, ConfigProvider, Input, Table, Tabs, Tag } = antd;
  const make = React.createElement;
  const names = varied(["ねじ", "ねじ M8", "注文 1043", "蝶番", "ばね"], state, { "注文 1043": "注文 1034" });
  const columns = [
    { title: "名前", dataIndex: "key" },
    { title: "操作", render: () => ["編集する", "削除する"].map((text) => make(Button, { key: text }, text)) },
  ];
  const tabs = varied(["概要", "在庫", "在庫履歴", "設定"], state).map((key) => make(Tabs.TabPane, { key, tab: key }));
  const page = [
    make(Tabs, { type: "editable-card" }, tabs),
    make(Input.Search, { placeholder: "検索" }),
    make(Checkbox, {}, "販売中のみ"),
    ...varied(["東日本", "東日本 2", "西日本"], state).map((key) => make(Tag, { closable: true }, key)),
    make(Table, {
      columns,
      dataSource: names.map((key) => ({ key })),
      rowSelection: {},
      pagination: { total: 40, current: 2, pageSize: 10, showQuickJumper: true },
    }),
  ];
  ReactDOM.render(make(ConfigProvider, { locale: antd.locales.ja_JP }, make("div", {}, ...page)), root);
}

function controls() {
  const text = (one) => one.textContent.trim();
  const row = (one) => text(one.closest("tr").cells[1]);
  return [
    ...labelled("[role=tab]", (one) => `tab ${text(one)}`),
    ...labelled(".ant-tabs-close-x,.ant-tabs-tab-remove", (one) => `close ${text(one.closest(".ant-tabs-tab"))}`),
    ...labelled(".ant-tabs-new-tab,.ant-tabs-nav-add", "new tab"),
    ...labelled(".ant-input-search input", "search"),
    ...labelled("input[type=checkbox]", (one) => (one.closest("tbody") ? `${row(one)}: select` : one.closest("thead") ? "all" : "on sale")),
    ...labelled(".ant-tag .anticon-close", (one) => `untag ${text(one.parentNode)}`),
    ...labelled("tbody .ant-btn", (one) => `${row(one)}: ${text(one)}`),
    ...labelled(".ant-pagination-item", (one) => `page ${text(one)}`),
    ...labelled(".ant-pagination-prev,.ant-pagination-next", (one) => inClass(one, /-(prev|next)/)),
    ...labelled(".ant-pagination-options-quick-jumper input", "go to"),
  ];
}
