// What the runtime sends with every call that has a locator, and the loop that waits on its behalf.
import { hasEverScheduled, nextChange, nextFrame, quietFor, runsCallbacks } from "./activity";
import type { Locator } from "./locate/locator";
import { Obstacle } from "./outcome";
import type { HealRequest } from "./heal/request";
import { noteSteady } from "./travel/hook";

/** What a document cannot see of the frame elements around it. */
export interface FrameState {
  isHidden: boolean;
  isDisabled: boolean;
}

export interface Request {
  locator: Locator;
  /** The step or read, and the whole of its locator, as the script has them. */
  verb: string;
  subject: string;
  /** What follows a locator to say that it is in this frame: ` in css "#pay"`, or nothing. */
  place: string;
  /** How long to wait before answering with an obstacle. The runtime then asks again. */
  ms: number;
  /** The time that the step has left. Motion is watched for that long without a break. */
  limitMs: number;
  /** Whether the runtime is about to give up, so that an obstacle is worth explaining. */
  isLast: boolean;
  /** The runtime sees the network, and how long the step has waited. */
  settled: "no" | "if quiet" | "yes";
  frame?: FrameState;
  heal?: HealRequest;
}

/** Longer than the delays that pages put before showing something. One with no timers or frames has none. */
function settlingMs(): number {
  return hasEverScheduled() || length > 0 || window !== top ? 500 : 50;
}

export function isSettled(request: Request): boolean {
  return request.settled === "yes" || (request.settled === "if quiet" && quietFor() >= settlingMs());
}

let waits = 0;

export function waitsSoFar(): number {
  return waits;
}

/** Repeats `attempt` while it throws an Obstacle: at each change of the page, and for what causes none. */
export async function keepTrying<Value>(request: Request, attempt: (afterFrame: boolean) => Value): Promise<Value> {
  const end = performance.now() + request.ms;
  const limit = performance.now() + request.limitMs;
  let afterFrame = false;
  for (;;) {
    const start = performance.now();
    try {
      const value = attempt(afterFrame);
      noteSteady(request);
      return value;
    } catch (error) {
      if (!(error instanceof Obstacle) || start >= (error.isMotion ? limit : end) || !runsCallbacks()) throw error;
      afterFrame = error.isMotion;
    }
    waits++;
    if (afterFrame) {
      await nextFrame();
    } else {
      await nextChange(Math.min(50, end - performance.now()));
      // A page that is still being built is not searched again for every piece.
      if (performance.now() - start > 4 && quietFor() < 2) afterFrame = await nextFrame().then(() => true);
    }
  }
}
