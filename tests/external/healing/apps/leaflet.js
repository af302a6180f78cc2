// A Leaflet map with layers and drawing tools.
function render(root, state) {
  root.style.height = "600px";
  const map = L.map(root).setView([50, 8], 6);
  const layers = (names) =>
    Object.fromEntries(varied(names, state, { "Bus 12": "Bus 21" }).map((name) => [name, L.layerGroup()]));
  L.control
    .layers(layers(["Streets", "Satellite", "Terrain"]), layers(["Bus 12", "Rail", "Rail (planned)"]), { collapsed: false })
    .addTo(map);
  const featureGroup = L.featureGroup([L.circle([50, 8], 100)]).addTo(map);
  new L.Control.Draw({ draw: state.isChanged ? { circle: false, polyline: false } : {}, edit: { featureGroup } }).addTo(map);
}

function controls() {
  return [
    ...labelled(".leaflet-control a[class]", (one) => inClass(one, /leaflet-(\S+)/)),
    ...labelled(".leaflet-control-layers input", (one) => one.closest("label").textContent.trim()),
  ];
}
