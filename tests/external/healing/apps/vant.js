// A shopping cart made of Vant's components, in Chinese.
function render(root, state) {
  const data = {
    tabs: varied(["全部", "降价", "常买", "已失效"], state),
    goods: varied(["绿茶", "红茶", "咖啡 250克", "蜂蜜"], state, { "咖啡 250克": "咖啡 500克" }),
    fields: varied(["收货人", "手机号", "备注"], state),
  };
  const template = `<div><van-nav-bar title="购物车" left-text="返回" right-text="管理" left-arrow/>
    <van-search placeholder="搜索商品"/><van-tabs><van-tab v-for="one in tabs" :key="one" :title="one"/></van-tabs>
    <van-card v-for="one in goods" :key="one" :title="one" price="28.00">
      <div slot="footer"><van-stepper :value="2"/><van-button size="mini">删除</van-button></div></van-card>
    <van-field v-for="one in fields" :key="one" :label="one"/>
    <van-cell title="开发票"><van-switch :value="false"/></van-cell>
    <div style="height: 200px"/><van-submit-bar :price="22400" button-text="提交订单"/></div>`;
  new Vue({ el: root.appendChild(document.createElement("div")), data, template });
}

function controls() {
  const text = (one) => one.textContent.trim();
  const item = (one) => text(one.closest(".van-card").querySelector(".van-card__title"));
  return [
    ...labelled(".van-nav-bar__text", text),
    ...labelled(".van-search input", "search"),
    ...labelled(".van-tab", (one) => `tab ${text(one)}`),
    ...labelled(".van-stepper > *", (one) => `${item(one)}: ${inClass(one, /__(minus|input|plus)/)}`),
    ...labelled(".van-card .van-button", (one) => `${item(one)}: remove`),
    ...labelled(".van-field input[type=text]", (one) => `field ${text(one.closest(".van-field"))}`),
    ...labelled(".van-switch", "invoice"),
    ...labelled(".van-submit-bar button", "submit"),
  ];
}
