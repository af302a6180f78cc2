// An open Select2 with some choices made, in Turkish.
function render(root, state) {
  const chosen = varied(["Ankara", "Ankara Batı", "İzmir", "Hat 12"], state, { "Hat 12": "Hat 21" });
  const others = varied(["Bursa", "Konya", "Konya Ereğli", "Adana"], state);
  root.innerHTML = `<select multiple style="width:700px">${[...others.map((one) => `<option>${one}`), ...chosen.map((one) => `<option selected>${one}`)].join("")}</select>`;
  $("select").select2({ language: "tr" }).select2("open");
}

function controls() {
  return [
    ...labelled(".select2-selection__choice__remove", (one) => `remove ${one.parentNode.title}`),
    ...labelled(".select2-results__option", (one) => `choose ${one.textContent}`),
    ...labelled(".select2-search__field", "search"),
  ];
}
