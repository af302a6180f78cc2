// The page script's side of the clock.
import { runsCallbacks } from "../activity";
import { giveOrder, type Order } from "./orders";

export async function orderClock({ order }: { order: Order }): Promise<{ now: number; isLate: boolean; isLeaving: boolean; isMissing: boolean }> {
  const outcome = runsCallbacks() ? await giveOrder(order) : "done";
  // A document with no script may not have a world of its own yet. It gets the clock along with that.
  const isMissing = outcome === null && /^(https?|file):/.test(location.protocol) && document.scripts.length > 0;
  return { now: Date.now(), isLate: outcome === "late", isLeaving: outcome === "leaving", isMissing };
}
