// Uppy's dashboard with some files, in Spanish.
function render(root, state) {
  const uppy = new (Uppy.Uppy ?? Uppy.Core)({ locale: Uppy.locales.es_ES });
  uppy.use(Uppy.Dashboard, {
    target: root,
    inline: true,
    width: 1000,
    height: 800,
    metaFields: [{ id: "name", name: "Nombre" }],
  });
  for (const name of varied(["informe", "informe-final", "factura-1043", "notas", "plano", "lista"], state, {
    "factura-1043": "factura-1034",
  }))
    uppy.addFile({ name: `${name}.txt`, type: "text/plain", data: new Blob([name]) });
}

function controls() {
  const inFile = (one) =>
    `${one.closest(".uppy-Dashboard-Item").querySelector(".uppy-Dashboard-Item-name").title}: ${inClass(one, /action--(\w+)/)}`;
  return [
    ...labelled(".uppy-Dashboard-Item-action", inFile),
    ...labelled(".uppy-DashboardContent-back", "cancel"),
    ...labelled(".uppy-DashboardContent-addMore", "add more"),
    ...labelled(".uppy-StatusBar-actionBtn--upload", "upload"),
  ];
}
