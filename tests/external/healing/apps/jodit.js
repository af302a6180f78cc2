// Jodit's toolbar, in Russian.
function render(root, state) {
  const tools =
    "source bold strikethrough underline italic superscript subscript ul ol indent font fontsize brush paragraph image table link hr eraser copyformat fullsize selectall print about";
  new Jodit(root, { language: "ru", toolbarAdaptive: false, buttons: varied(tools.split(" "), state, { image: "video" }) });
}

function controls() {
  return [
    ...labelled(".jodit_toolbar_btn>a", (one) => inClass(one.parentNode, /jodit_toolbar_btn-(\w+)/)),
    ...labelled(".jodit-toolbar-button__button", (one) => one.parentNode.dataset.ref),
  ];
}
