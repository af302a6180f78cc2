// The controls of MediaElement.js.
function render(root, state) {
  root.innerHTML = "<video width=800 height=300 src=none.mp4 preload=none></video>";
  const features = varied(["playpause", "volume", "progress", "fullscreen"], state);
  new MediaElementPlayer(root.firstChild, { features, alwaysShowControls: true, iconSprite: "" });
}

function controls() {
  return [
    ...labelled("[class*=controls] button", (one) => inClass(one.parentNode, /(playpause|volume|fullscreen)-button/)),
    ...labelled("[class*=time-slider]", "seek"),
  ];
}
