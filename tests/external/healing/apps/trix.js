// Trix's toolbar, from which the changed page has lost some buttons.
async function render(root, { isChanged }) {
  root.innerHTML = "<trix-editor></trix-editor>";
  await pause(300);
  if (isChanged) document.querySelectorAll("trix-toolbar button").forEach((one, at) => at % 3 === 1 && one.remove());
}

function controls() {
  return [
    ...labelled("trix-toolbar button", ({ dataset }) => dataset.trixAttribute ?? dataset.trixAction),
    ...labelled("trix-editor", "editor"),
  ];
}
