// Runs a test's init scripts once in each document. runtime/protocol/cdp/init_scripts.hpp is the other half.
//
// A popup or a frame begins with a blank document. If the page touches that one, the document that follows keeps
// its window, and the browser runs no init script again. So the scripts wait for that second document.

declare const hagInitScripts: () => void;

const ran = Symbol.for("hag");
const first = document;

// A document may get this twice, if it comes just as one list of scripts replaces another.
function claim(): boolean {
  return !(ran in document) && Reflect.defineProperty(document, ran, {});
}

function expectsDocument(): boolean {
  if (location.href !== "about:blank") return false;
  if (!frameElement) return opener !== null && history.length === 0;
  return frameElement.hasAttribute("srcdoc") || !/^\s*(about:|javascript:|$)/i.test(frameElement.getAttribute("src") ?? "");
}

function waitForDocument(): void {
  let isOver = false;
  // The driver calls this before each script, until it gives true. `document.write` changes only the address.
  const start = (): boolean => {
    if (isOver || (document === first && location.href === "about:blank")) return isOver;
    isOver = true;
    if (document === first || claim()) hagInitScripts();
    return true;
  };
  Reflect.defineProperty(window, Symbol.for("hag:start"), { value: start });
  // A document with no script has nobody else to hear the event a second time.
  addEventListener("DOMContentLoaded", () => {
    if (!isOver && start()) document.dispatchEvent(new Event("DOMContentLoaded", { bubbles: true }));
  });
  // The driver sees a popup open, but must be told of a frame before the page goes on.
  // eslint-disable-next-line no-debugger
  if (frameElement) debugger;
}

if (claim()) (expectsDocument() ? waitForDocument : hagInitScripts)();

export {};
