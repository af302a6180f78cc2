// The page script's side of the clock.
import { runsCallbacks } from "../activity";
import { giveOrder, type Order } from "./orders";

export async function orderClock({ order }: { order: Order }): Promise<{ now: number; isLate: boolean; isMissing: boolean }> {
  const outcome = runsCallbacks() ? await giveOrder(order) : true;
  // A document with no script may not have a world of its own yet. It gets the clock along with that.
  return { now: Date.now(), isLate: outcome === false, isMissing: outcome === null && /^(https?|file):/.test(location.protocol) && document.scripts.length > 0 };
}
