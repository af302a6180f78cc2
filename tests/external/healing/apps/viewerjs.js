// Viewer.js, open on a gallery, with its toolbar and thumbnails.
async function render(root, state) {
  const names = varied(["Harbour", "Harbour at night", "Room 12", "Garden", "Lobby", "Terrace"], state, { "Room 12": "Room 21" });
  for (const alt of names) {
    const canvas = Object.assign(document.createElement("canvas"), { width: 300, height: 200 });
    canvas.getContext("2d").fillRect(0, 0, 300, 200);
    await root.appendChild(Object.assign(new Image(), { alt, src: canvas.toDataURL() })).decode();
  }
  const tools = "zoomIn zoomOut oneToOne reset prev play next rotateLeft rotateRight flipHorizontal flipVertical";
  const toolbar = Object.fromEntries(varied(tools.split(" "), state).map((tool) => [tool, true]));
  new Viewer(root, { toolbar, transition: false }).show();
}

function controls() {
  return [
    ...labelled(".viewer-toolbar li", (one) => inClass(one, /viewer-([\w-]+)/)),
    ...labelled(".viewer-list li", (one) => `show ${one.firstElementChild.alt}`),
    ...labelled(".viewer-close", "close"),
  ];
}
