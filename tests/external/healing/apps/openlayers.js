// The controls of an OpenLayers map.
function render(root, state) {
  root.style.height = "600px";
  const controls = varied(["Zoom", "ZoomToExtent", "FullScreen", "OverviewMap", "ZoomSlider"], state).map(
    (name) => new ol.control[name](),
  );
  new ol.Map({ target: root, controls, view: new ol.View({ center: [0, 0], zoom: 3 }) });
}

function controls() {
  return labelled(
    ".ol-control>button",
    (one) =>
      inClass(one, /ol-(zoom-in|zoom-out)/) ?? inClass(one.parentNode, /ol-(zoom-extent|full-screen|overviewmap|zoomslider)/),
  );
}
