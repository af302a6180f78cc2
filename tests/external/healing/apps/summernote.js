// Summernote's toolbar, in German, on Bootstrap 3 and then on its own styles. It shows its tools in the order given.
let tools;

function render(root, state) {
  const all =
    "style bold italic underline clear strikethrough superscript subscript ul ol paragraph height table link picture hr fullscreen codeview help undo redo";
  tools = varied(all.split(" "), state, { picture: "video" });
  $(root).summernote({ lang: "de-DE", toolbar: tools.map((tool) => [tool, [tool]]) });
}

function controls() {
  return [
    ...labelled(".note-toolbar>.note-btn-group", (_, at) => tools[at]).map(([tool, group]) => [
      tool,
      group.querySelector("button"),
    ]),
    ...labelled(".note-editable", "editor"),
  ];
}
