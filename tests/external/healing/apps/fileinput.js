// Bootstrap File Input with some files, in Italian, on Bootstrap 3 and then on Bootstrap 5.
function render(root, state) {
  const names = varied(["bilancio", "bilancio-finale", "fattura-1043", "note", "mappa"], state, {
    "fattura-1043": "fattura-1034",
  });
  root.innerHTML = "<style>i{display:inline-block;min-width:1em;min-height:1em}</style><input type=file multiple>";
  $("input").fileinput({
    language: "it",
    uploadUrl: "/up",
    deleteUrl: "/drop",
    overwriteInitial: false,
    initialPreview: names.map(() => "<p>PDF</p>"),
    initialPreviewConfig: names.map((name) => ({ caption: `${name}.pdf`, key: name })),
  });
}

function controls() {
  const inFile = (one) =>
    `${one.closest(".file-preview-frame").querySelector("[data-key]").dataset.key}: ${inClass(one, /kv-file-(\w+)/)}`;
  return [
    ...labelled(".file-preview-frame button[class*=kv-file-]", inFile),
    ...labelled(".fileinput-remove-button", "clear"),
    ...labelled(".fileinput-upload-button", "upload"),
    ...labelled(".btn-file", "browse"),
  ];
}
