// An open lightGallery with its tools.
async function render(root, state) {
  const picture = "data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' width='2000' height='1500'/>";
  const options = { dynamic: true, dynamicEl: [1, 2, 3].map(() => ({ src: picture })), download: !state.isChanged };
  if (state.isNew) {
    const plugins = state.isChanged ? [lgAutoplay, lgZoom] : [lgZoom, lgFullscreen, lgAutoplay];
    lightGallery(root, { ...options, plugins, showZoomInOutIcons: true }).openGallery(0);
  } else {
    $(root).lightGallery(options);
  }
  await pause(800);
}

function controls() {
  return labelled(".lg-icon", (one) =>
    /lg-(zoom-in|zoom-out|close|prev|next|download|fullscreen|autoplay)/.exec(`${one.id} ${one.className}`)?.at(1),
  );
}
