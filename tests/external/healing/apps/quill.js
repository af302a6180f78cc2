// Quill's toolbar.
function render(root, state) {
  const valued = [
    ["list", "ordered"],
    ["list", "bullet"],
    ["script", "sub"],
    ["script", "super"],
    ["indent", "-1"],
    ["indent", "+1"],
    ["header", 1],
    ["header", 2],
  ];
  const tools = [
    "bold",
    "italic",
    "underline",
    "strike",
    "blockquote",
    "code-block",
    "link",
    "image",
    "video",
    "clean",
    ...valued.map(([name, value]) => ({ [name]: value })),
  ];
  new Quill(root, { theme: "snow", modules: { toolbar: [varied(tools, state, { "code-block": "code" })] } });
}

function controls() {
  return [
    ...labelled(".ql-toolbar button", (one) => `${inClass(one, /ql-(\S+)/)} ${one.value}`),
    ...labelled(".ql-editor", "editor"),
  ];
}
