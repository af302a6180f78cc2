// A Choices field with some tags.
function render(root, state) {
  root.innerHTML = "<input>";
  const items = varied(["red", "dark red", "size 10", "cotton", "wool", "sale", "new"], state, { "size 10": "size 12" });
  new Choices(root.firstChild, { items, removeItemButton: true });
}

function controls() {
  return [
    ...labelled(".choices__button", (one) => `remove ${one.parentNode.dataset.value}`),
    ...labelled(".choices__input--cloned", "field"),
  ];
}
