// A list page made of Element UI's components, in Chinese.
function render(root, state) {
  const rows = varied(["螺丝", "螺丝 M8", "订单 1043", "铰链", "弹簧"], state, { "订单 1043": "订单 1034" });
  const data = {
    rows: rows.map((name) => ({ name })),
    tabs: varied(["概览", "库存", "库存记录", "设置"], state),
    tags: varied(["华东", "华东二区", "华北"], state),
  };
  const template = `<div>
    <el-tabs type="card" closable :value="tabs[0]"><el-tab-pane v-for="one in tabs" :key="one" :label="one" :name="one"/></el-tabs>
    <el-form inline><el-form-item label="名称"><el-input class="is-name"/></el-form-item>
      <el-form-item label="数量"><el-input-number :value="3"/></el-form-item>
      <el-form-item label="在售"><el-switch :value="true"/></el-form-item></el-form>
    <el-tag v-for="one in tags" :key="one" closable>{{ one }}</el-tag>
    <el-table :data="rows"><el-table-column type="selection"/><el-table-column prop="name" label="名称"/>
      <el-table-column label="操作"><template scope="_"><el-button>编辑</el-button><el-button>删除</el-button></template></el-table-column>
    </el-table>
    <el-pagination layout="prev, pager, next, jumper" :total="50" :current-page="2"/></div>`;
  new Vue({ el: root.appendChild(document.createElement("div")), data, template });
}

function controls() {
  const text = (one) => one.textContent.trim();
  const row = (one) => text(one.closest("tr").cells[1]);
  return [
    ...labelled(".el-tabs__item", (one) => `tab ${text(one)}`),
    ...labelled(".el-tabs__item .el-icon-close", (one) => `close ${text(one.parentNode)}`),
    ...labelled(".el-tag__close", (one) => `untag ${text(one.parentNode)}`),
    ...labelled(".is-name input", "name"),
    ...labelled(".el-input-number input", "amount"),
    ...labelled("[class*=el-input-number__]", (one) => inClass(one, /__(\w+)/)),
    ...labelled(".el-switch", "on sale"),
    ...labelled("tbody .el-checkbox", (one) => `${row(one)}: select`),
    ...labelled("tbody .el-button", (one) => `${row(one)}: ${text(one)}`),
    ...labelled(".el-pager li", (one) => `page ${text(one)}`),
    ...labelled(".btn-prev,.btn-next", (one) => inClass(one, /btn-(\w+)/)),
    ...labelled(".el-pagination__jump input", "go to"),
  ];
}
