// Froala's toolbar, in Italian.
function render(root, state) {
  const tools =
    "bold italic underline strikeThrough subscript superscript fontFamily fontSize paragraphFormat align formatOL formatUL outdent indent quote insertLink insertImage insertTable insertHR selectAll clearFormatting print help html fullscreen";
  const options = { language: "it", toolbarButtons: varied(tools.split(" "), state, { insertImage: "insertVideo" }) };
  if (state.isNew) new FroalaEditor("#app", options);
  else $(root).froalaEditor(options);
}

function controls() {
  return labelled(".fr-toolbar button.fr-command", (one) => one.dataset.cmd);
}
