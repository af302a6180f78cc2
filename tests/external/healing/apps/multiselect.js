// An open Bootstrap Multiselect with a filter, in Swedish.
function render(root, state) {
  const towns = varied(["Lund", "Lund Norra", "Linje 12", "Malmö", "Umeå", "Växjö"], state, { "Linje 12": "Linje 21" });
  root.innerHTML = `<select multiple>${towns.map((one) => `<option>${one}`).join("")}</select>`;
  $("select").multiselect({
    enableFiltering: true,
    includeSelectAllOption: true,
    selectAllText: "Välj alla",
    nonSelectedText: "Ingen vald",
    filterPlaceholder: "Sök",
  });
  $("button.multiselect").click();
}

function controls() {
  return [
    ...labelled(".multiselect-container [type=checkbox]", (one) => one.value),
    ...labelled(".multiselect-container :is(label,button,a)", (one) => {
      const box = one.querySelector("[type=checkbox]") ?? one.control;
      return box?.value;
    }),
    ...labelled(".multiselect-search", "filter"),
    ...labelled("button.multiselect", "opener"),
  ];
}
