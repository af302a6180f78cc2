// CKEditor's toolbar, in Polish.
async function render(root, state) {
  const tools = varied(
    "Source Bold Italic Strike RemoveFormat NumberedList BulletedList Indent Blockquote Link Anchor Image Table HorizontalRule SpecialChar Maximize About".split(
      " ",
    ),
    state,
  );
  const editor = CKEDITOR.appendTo(root, { language: "pl", versionCheck: false, toolbar: [tools] });
  await new Promise((done) => editor.on("instanceReady", done));
}

function controls() {
  return labelled(".cke_button", (one) => inClass(one, /cke_button__(\w+)/));
}
