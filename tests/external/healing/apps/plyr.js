// The controls of the Plyr player.
function render(root, { isNew, isChanged }) {
  root.innerHTML = "<style>.plyr{width:800px;height:300px}</style><video controls></video>";
  const all = ["restart", "rewind", "play", "fast-forward", "progress", "mute", "volume", "fullscreen"];
  const options = { controls: varied(all, { isChanged }), loadSprite: false, hideControls: false, iconUrl: "" };
  if (isNew) new Plyr(root.lastChild, options);
  else plyr.setup(root.lastChild, options);
}

function controls() {
  return labelled(".plyr__controls :is(button,input)[data-plyr]", (one) => one.dataset.plyr);
}
