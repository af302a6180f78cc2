// The shop's stock, and its search, filter and sort.
const shapes = {
  lamp: "M41 12h18l9 24H52v19h9v4H39v-4h9V36H32z",
  vase: "M44 12h12v4c-4 10 9 14 9 27 0 9-4 16-8 16H43c-4 0-8-7-8-16 0-13 13-17 9-27z",
  stool: "M34 18h32v7h-4l5 34h-4l-2-13H39l-2 13h-4l5-34h-4zm8 7-2.4 17h20.8L58 25z",
};
const stock = [
  { name: "Brass desk lamp", price: 48, hue: 40 },
  { name: "Stoneware vase", price: 32, hue: 200 },
  { name: "Linen floor lamp", price: 129, hue: 20 },
  { name: "Oak stool", price: 85, hue: 30 },
  { name: "Paper bedside lamp", price: 24.5, hue: 350 },
  { name: "Green glass vase", price: 19, hue: 150 },
  { name: "Clay table lamp", price: 39, hue: 10 },
  { name: "Marble reading lamp", price: 74, hue: 230 },
];

const element = (selector) => document.querySelector(selector);
let query = "";

function card({ name, price, hue }) {
  const article = element("template").content.firstElementChild.cloneNode(true);
  article.style.setProperty("--hue", hue);
  article.querySelector("path").setAttribute("d", shapes[name.split(" ").at(-1)]);
  article.querySelector("h2").textContent = name;
  article.querySelector(".price").textContent = `$${price.toFixed(2)}`;
  return article;
}

function show() {
  const shown = stock
    .filter(({ name, price }) => name.toLowerCase().includes(query) && (price < 50 || !element("#cheap").checked))
    .sort((a, b) => (a.price - b.price) * Number(element("#order").value));
  element("[role=status]").textContent = `${shown.length} of ${stock.length} products`;
  element("#products").replaceChildren(...shown.map(card));
}

element("form").addEventListener("submit", (event) => {
  event.preventDefault();
  query = event.target.query.value.trim().toLowerCase();
  show();
});
element(".filters").addEventListener("change", show);
element("aside button").addEventListener("click", () => element("aside").remove());
show();
