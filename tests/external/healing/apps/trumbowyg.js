// Trumbowyg's toolbar, in French.
function render(root, state) {
  const tools =
    "viewHTML formatting strong em del superscript subscript link insertImage justifyLeft justifyCenter justifyRight justifyFull unorderedList orderedList horizontalRule removeformat fullscreen";
  $(root).trumbowyg({ lang: "fr", svgPath: false, btns: [varied(tools.split(" "), state, { del: "underline" })] });
}

function controls() {
  return [
    ...labelled(".trumbowyg-button-pane button", (one) => inClass(one, /trumbowyg-(\w+)-button/)),
    ...labelled(".trumbowyg-editor", "editor"),
  ];
}
