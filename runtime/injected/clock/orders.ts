// How the runtime talks to a document's clock: by events of `performance`, which all worlds share.

/** Its `detail` is an Order as JSON. A clock cancels it, and then sends DONE. */
export const ORDER = "hag:clock";
/** Its `detail` is an Outcome. */
export const DONE = "hag:clock-done";

/** The same for all documents of a context. See runtime/browser/context/prelude.hpp. */
export interface Setting {
  serial: number;
  /** What the clock showed when the true time was `at`. */
  time: number;
  at: number;
  isPaused: boolean;
  isFixed: boolean;
}

export interface Change {
  setting: Setting;
  /** How much of the way to the setting's time passes for timers. */
  by?: number;
  jumps?: boolean;
  withinMs?: number;
}

/** A change begins by holding every document's clock, so that they all start from one moment. */
export type Order = Change | "hold";

/**
 * "late": the time ran out with timers still due.
 * "leaving": a timer has begun a navigation. The order is given again after that, and goes on if the document has stayed.
 */
export type Outcome = "done" | "late" | "leaving";

/** Null if the document has no clock. */
export function giveOrder(order: Order): Promise<Outcome | null> {
  return new Promise((resolve) => {
    const end = (outcome: Outcome | null): void => {
      performance.removeEventListener(DONE, hear);
      resolve(outcome);
    };
    const hear = (event: Event): void => {
      end((event as CustomEvent<Outcome>).detail);
    };
    performance.addEventListener(DONE, hear);
    if (performance.dispatchEvent(new CustomEvent(ORDER, { detail: JSON.stringify(order), cancelable: true }))) end(null);
  });
}
