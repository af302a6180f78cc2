// Tells the server what happens on this page, and where its elements are in the top frame's viewport.
function send(kind, text) {
  const query = new URLSearchParams({ [kind]: text, at: performance.timeOrigin + performance.now() });
  navigator.sendBeacon(`/_/status/200?${query}`);
}
window.tell = (text) => send("event", text);

addEventListener("focusin", ({ target }) => send("focus", target.id));

let corner = window === top ? [0, 0] : null;
let last = "";
addEventListener("message", ({ data }) => (corner = data.corner ?? corner));

function survey() {
  if (!corner) return;
  const places = {};
  for (const element of document.querySelectorAll("[id]")) {
    const { left, top, width, height } = element.getBoundingClientRect();
    if (width > 0) places[element.id] = [corner[0] + left + width / 2, corner[1] + top + height / 2].map(Math.round);
    element.contentWindow?.postMessage({ corner: [corner[0] + left, corner[1] + top] }, "*");
  }
  if (last !== JSON.stringify(places)) send("places", (last = JSON.stringify(places)));
}

// Input that comes before the first frame is drawn gets lost.
addEventListener("load", () => {
  requestAnimationFrame(() => setTimeout(() => {
    setInterval(survey, 50);
    send("drawn", `at ${document.title}`);
  }, 100));
});
window.tell(`at ${document.title}`);
