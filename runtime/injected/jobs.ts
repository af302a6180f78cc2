// How the page script talks to tracker.ts. Worlds share no objects, but they do share the events of `performance`.

/** A step is about to give the page input. Its `detail` is 1 if that is the step's first. */
export const INPUT = "hag:input";
/** A step's request is still open, so what follows its answer belongs to that step. */
export const PROLONG = "hag:prolong";
/** No more is typed, and the step has sent no request, so a debounce need not wait. */
export const HURRY = "hag:hurry";

// Each of these is cancelled if the page has such work pending. Its `detail` is a horizon in milliseconds.

/** What the load or a step has set off. */
export const ASK = "hag:ask";
/** The same, but it also counts work that has only just been done, once. */
export const COLLECT = "hag:collect";
/** A timer that was set in direct answer to typing. */
export const ASK_TYPED = "hag:typed";
/** One that was set in direct answer to the last step's input, of any other kind. */
export const ASK_ACTED = "hag:acted";
/** Anything, clocks and loops too. */
export const ASK_ANY = "hag:any";

/** The longest timers that are waited for whatever they are for. A message that hides itself stays longer. */
export const horizons = { ofLoad: 500, ofStep: 1000, ofList: 2000 };
