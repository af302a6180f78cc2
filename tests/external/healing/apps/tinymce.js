// TinyMCE's menus and toolbar. The toolbar shows its tools in the order given.
let tools;

async function render(root, state) {
  const all =
    "bold italic underline strikethrough alignleft aligncenter alignright alignjustify indent blockquote subscript superscript removeformat cut copy selectall newdocument";
  tools = varied(all.split(" "), state);
  await tinymce.init({
    target: root,
    toolbar: tools.join(" "),
    menubar: varied(["file", "edit", "view", "format"], state).join(" "),
    promotion: false,
  });
}

function controls() {
  return [
    ...labelled(".mce-toolbar .mce-btn:not(.mce-menubtn) button,.tox-tbtn", (_, at) => tools[at]),
    ...labelled(".mce-menubtn button,.tox-mbtn", (one) => `menu ${one.textContent.trim()}`),
  ];
}
