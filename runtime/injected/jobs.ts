// How the page script talks to tracker.ts. Worlds share no objects, but they do share the events of `performance`.

/** A step is about to give the page input. */
export const INPUT = "hag:input";
/** Cancelled if the page has work pending. Its `detail` is a horizon in milliseconds; see tracker.ts. */
export const ASK = "hag:ask";
/** The same, but it also counts work that has only just been done, once. */
export const COLLECT = "hag:collect";

/** The longest timers that are waited for. A debounce is shorter, and a message that hides itself stays longer. */
export const horizons = { ofLoad: 500, ofStep: 1000, ofList: 2000 };
