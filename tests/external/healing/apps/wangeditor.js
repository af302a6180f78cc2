// wangEditor's toolbar, in Chinese. It shows its tools in the order given.
let tools;

function render(root, state) {
  const all =
    "head bold fontSize fontName italic underline strikeThrough foreColor backColor link list justify quote emoticon image table code undo redo";
  tools = varied(all.split(" "), state, { image: "video" });
  const editor = new wangEditor(root);
  (editor.customConfig ?? editor.config).menus = tools;
  editor.create();
}

function controls() {
  return labelled(".w-e-toolbar>.w-e-menu", (_, at) => tools[at]);
}
