// SunEditor's toolbar, in Korean. It shows its tools in the order given.
let tools;

function render(root, state) {
  const all =
    "font fontSize formatBlock bold underline italic strike subscript superscript removeFormat fontColor hiliteColor indent align horizontalRule list table link image fullScreen showBlocks codeView preview print";
  tools = varied(all.split(" "), state, { image: "video" });
  root.innerHTML = "<textarea></textarea>";
  SUNEDITOR.create(root.firstChild, { lang: SUNEDITOR_LANG.ko, width: "100%", buttonList: [tools] });
}

function controls() {
  return labelled(".se-toolbar .se-menu-list>li>button", (_, at) => tools[at]);
}
