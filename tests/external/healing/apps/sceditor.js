// SCEditor's toolbar, in Dutch.
function render(root, state) {
  const tools =
    "bold italic underline strike subscript superscript left center right justify font size color removeformat bulletlist orderedlist table code quote image link maximize source";
  root.innerHTML = "<textarea style='width:1100px;height:300px'></textarea>";
  sceditor.create(root.firstChild, {
    locale: "nl",
    style: "",
    emoticonsEnabled: false,
    toolbar: varied(tools.split(" "), state, { link: "email" }).join(),
  });
}

function controls() {
  return labelled(".sceditor-button", (one) => one.dataset.sceditorCommand);
}
