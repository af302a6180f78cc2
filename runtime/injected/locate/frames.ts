// Helps the runtime follow a locator into frames.
import { isFrame } from "../dom";
import { ownLocator } from "./generate";
import { preferVisible } from "./locate";
import type { Locator } from "./locator";
import { refOf } from "./refs";
import { type FrameState, isSettled, type Request } from "../request";
import { matchesOf, requireNoRival, visibleAmong } from "./target";
import { whyDisabled } from "../input/controls";

export interface Survey {
  /** The frame elements among the matches, each with a locator that is its own. */
  frames: { ref: string; locator: Locator; state: FrameState }[];
  /** References of the other matches, if there are frames too. */
  others: string[];
  visible: number;
  all: number;
  isSettled: boolean;
}

export function survey(request: Request): Survey {
  const all = matchesOf(request);
  const frames = preferVisible(all.filter(isFrame));
  if (frames.length > 0) requireNoRival(request, all);
  // A lazy frame that is out of sight would never load.
  for (const frame of frames) if (frame instanceof HTMLIFrameElement && frame.loading === "lazy") frame.loading = "eager";
  const locatorOf = (frame: Element): Locator => (frames.length > 1 ? ownLocator(frame) : request.locator);
  const stateOf = (frame: Element): FrameState => ({
    isHidden: visibleAmong(request, [frame]).length === 0,
    isDisabled: Boolean(request.frame?.isDisabled) || whyDisabled(frame) !== null,
  });
  return {
    frames: frames.map((frame) => ({ ref: refOf(frame), locator: locatorOf(frame), state: stateOf(frame) })),
    others: frames.length > 0 ? all.filter((one) => !isFrame(one)).map(refOf) : [],
    visible: visibleAmong(request, all).length,
    all: all.length,
    isSettled: isSettled(request),
  };
}
