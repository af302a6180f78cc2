// The recorder's entry point, in a world of its own in every frame. runtime/capture/person/ is the other end.
import { ownLocator } from "../locate/generate";
import { watchForReveals } from "../secrets/revealed";
import { awaitFiles, chosenFile, recordFields } from "./fields";
import { watchHovers } from "./hovers";
import { recordKeys } from "./keys";
import { recordPointer } from "./pointer";
import { on, tell } from "./steps";
import { addToolbar, show } from "./toolbar";

function start(): void {
  Object.assign(globalThis, { hagRecorder: { awaitFiles, chosenFile, ownLocator, show } });
  watchForReveals(document, { childList: true });
  addToolbar();
  watchHovers();
  recordPointer();
  recordKeys();
  recordFields();

  // The runtime names a frame ahead of its first step, which may well remove it.
  for (const type of ["pointerover", "focusin"] as const) {
    on(type, (event) => {
      if (window !== top && !event.relatedTarget) tell({ type: "entered" });
    });
  }
  // What the page does by itself, it will do again in a replay.
  addEventListener("beforeunload", () => {
    // This runs once the script that called close() has returned.
    queueMicrotask(() => {
      if (window.closed) tell({ type: "closes itself" });
    });
  });
  (globalThis as { navigation?: EventTarget }).navigation?.addEventListener("navigate", (event) => {
    const { navigationType, userInitiated } = event as Event & { navigationType: string; userInitiated: boolean };
    if (navigationType === "traverse" && !userInitiated) tell({ type: "goes back itself" });
  });
  tell({ type: "ready" });
}

// A popup's first page takes over the window, and the listeners, of the blank one before it.
if (!("hagRecorder" in globalThis) && !location.protocol.startsWith("chrome")) start();
