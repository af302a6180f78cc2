// Listeners that come before the page's own, so that a guard can stop input that would go astray.
// The runtime runs this file alone at the start of every document; the rest is loaded only where needed.
import "./secrets/revealed";

declare global {
  var hagHooks: { guard: ((event: Event) => void) | null; listen: () => void } | undefined;
}

const types =
  "pointermove pointerdown mousedown pointerup mouseup click dblclick auxclick contextmenu " +
  "keydown keypress beforeinput textInput keyup";

function consultGuard(event: Event): void {
  if (event.isTrusted) hooks.guard?.(event);
}

export const hooks = (globalThis.hagHooks ??= {
  guard: null,
  // Adding a listener twice does nothing, and document.open() removes them all.
  listen: () => {
    for (const type of types.split(" ")) addEventListener(type, consultGuard, true);
  },
});

hooks.listen();
