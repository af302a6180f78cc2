// Selectize and its successor Tom Select, open and with some choices made.
function render(root, state) {
  const chosen = varied(["Oak", "Oak veneer", "Batch 12", "Pine"], state, { "Batch 12": "Batch 21" });
  const others = varied(["Ash", "Beech", "Beech ply", "Elm"], state);
  const options = [...others.map((one) => `<option>${one}`), ...chosen.map((one) => `<option selected>${one}`)];
  root.innerHTML = `<label for=wood>Wood</label><select id=wood multiple>${options.join("")}</select>`;
  const settings = { plugins: ["remove_button"] };
  const widget = state.isNew ? new TomSelect("#wood", settings) : $("#wood").selectize(settings)[0].selectize;
  widget.refreshOptions(true);
}

function controls() {
  return [
    ...labelled(".item .remove", (one) => `remove ${one.parentNode.dataset.value}`),
    ...labelled(".option", (one) => `choose ${one.dataset.value}`),
    ...labelled("input", "search"),
  ];
}
