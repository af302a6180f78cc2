// Listeners that come before the page's own, so that a guard can stop input that would go astray.
// The runtime runs this file alone at the start of every document; the rest is loaded only where needed.
import { watchForReveals } from "./secrets/revealed";

declare global {
  var hagHooks: { guard: ((event: Event) => void) | null; listen: () => void; ranScripts: WeakSet<EventTarget> } | undefined;
}

const types =
  "pointermove pointerdown mousedown pointerup mouseup click dblclick auxclick contextmenu touchend " +
  "keydown keypress beforeinput textInput keyup";

function consultGuard(event: Event): void {
  if (event.isTrusted) hooks.guard?.(event);
}

function noteScript({ target }: Event): void {
  if (target instanceof HTMLScriptElement) hooks.ranScripts.add(target);
}

const isFirst = !globalThis.hagHooks;

export const hooks = (globalThis.hagHooks ??= {
  guard: null,
  ranScripts: new WeakSet(),
  // Adding a listener twice does nothing, and document.open() removes them all.
  listen: () => {
    for (const type of types.split(" ")) addEventListener(type, consultGuard, true);
    for (const type of ["load", "error"]) document.addEventListener(type, noteScript, true);
  },
});

hooks.listen();

// A page may reveal a password field before any step has loaded the page script. One with no such field is not watched.
function watchPasswordFields(): void {
  if (document.querySelector("input[type=password i]")) watchForReveals(document, { childList: true });
}

// In a document with no script of its own, this file runs late: just before the first `js`.
if (isFirst && location.href !== "about:blank") {
  if (document.readyState === "loading") addEventListener("DOMContentLoaded", watchPasswordFields, { capture: true, once: true });
  else watchPasswordFields();
}
