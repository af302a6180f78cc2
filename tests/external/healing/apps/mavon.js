// The toolbar of mavonEditor, a Markdown editor, in French.
function render(root, state) {
  const tools =
    "bold italic header underline strikethrough mark superscript subscript quote ol ul link imagelink code table undo redo trash save alignleft aligncenter alignright navigation preview fullscreen readmodel subfield htmlcode help";
  const toolbars = Object.fromEntries(varied(tools.split(" "), state).map((tool) => [tool, true]));
  Vue.use(window.MavonEditor ?? window["mavon-editor"]);
  const template = `<mavon-editor language="fr" value="Compte rendu" :toolbars="toolbars" :external-link="false"/>`;
  new Vue({ el: root.appendChild(document.createElement("div")), data: { toolbars }, template });
}

function controls() {
  // The code block and the HTML view share an icon.
  const tool = (one) => (/html/i.test(one.title) ? "html view" : inClass(one, /fa-mavon-([\w-]+)/));
  return [...labelled(".v-note-op .op-icon", tool), ...labelled(".v-note-edit textarea", "text")];
}
