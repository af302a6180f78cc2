// An open bootstrap-select, in French, on Bootstrap 3 and then on Bootstrap 4.
async function render(root, state) {
  const towns = varied(["Paris", "Paris 15", "Lyon", "Saint-Denis", "Saint-Dié", "Nice", "Ligne 12", "Brest"], state, {
    "Ligne 12": "Ligne 21",
  });
  root.innerHTML = `<select multiple>${towns.map((town) => `<option>${town}</option>`).join("")}</select>`;
  $("select").selectpicker({ liveSearch: true, actionsBox: true, width: 400 });
  await pause(300);
  document.querySelector(".dropdown-toggle").click();
}

function controls() {
  return [
    ...labelled(".inner li a", (one) => one.textContent.trim()),
    ...labelled(".actions-btn", (one) => inClass(one, /bs-(\S+)/)),
    ...labelled(".bs-searchbox input", "search"),
    ...labelled(".dropdown-toggle", "opener"),
  ];
}
