// The control bar of Video.js, in Spanish.
async function render(root, { isChanged }) {
  root.innerHTML = "<video class=video-js controls width=800 height=300></video>";
  const player = videojs(root.firstChild, { language: "es", controlBar: { fullscreenToggle: !isChanged } });
  await pause(300);
  player.hasStarted(true);
  player.off("userinactive");
  if (isChanged) player.muted(true);
}

function controls({ isChanged }) {
  return [
    ...labelled(".vjs-play-control", "play"),
    ...labelled(".vjs-mute-control,.vjs-volume-menu-button", isChanged ? "unmute" : "mute"),
    ...labelled(".vjs-fullscreen-control", "full screen"),
    ...labelled(".vjs-progress-holder", "seek"),
  ];
}
