// The toolbar of SimpleMDE, and of its successor EasyMDE.
let editor;

function render(root, state) {
  const tools =
    "bold italic strikethrough heading heading-smaller heading-bigger heading-1 heading-2 code quote unordered-list ordered-list clean-block link image table horizontal-rule preview side-by-side fullscreen guide undo redo";
  root.innerHTML = "<textarea></textarea>";
  const toolbar = varied(tools.split(" "), state, { "heading-2": "heading-3" });
  editor = new (state.isNew ? EasyMDE : SimpleMDE)({ toolbar, spellChecker: false, autoDownloadFontAwesome: false });
}

function controls() {
  return Object.entries(editor.toolbarElements);
}
