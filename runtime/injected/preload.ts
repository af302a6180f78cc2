// Puts a loaded session's storage in place before a page's own scripts run. The runtime adds a call to this file.
import { type Stored, writeStorage } from "./storage";

function hagPreload(stored: Stored): void {
  if (window === top && stored.origin === origin) writeStorage(stored);
}

Object.assign(globalThis, { hagPreload });
