// Dropzone with some files.
function render(root, state) {
  root.innerHTML = "<form class=dropzone></form>";
  const zone = new Dropzone(root.firstChild, { url: "/", addRemoveLinks: true, autoProcessQueue: false });
  for (const name of varied(["plan", "plan-b", "scan-1043", "notes", "list"], state, { "scan-1043": "scan-1034" }))
    zone.addFile(new File([name], `${name}.txt`));
}

function controls() {
  return labelled(".dz-remove", (one) => `remove ${one.parentNode.querySelector("[data-dz-name]").textContent}`);
}
