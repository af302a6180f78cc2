// Decides when an element has come to rest.
import { isCalm, restyledAt, runsCallbacks } from "../activity";
import { boxOf, closest, surfaceOf } from "../dom";
import { Obstacle } from "../outcome";

const movesBoxes =
  /^(transform|translate|scale|rotate|offset[A-Z]|top|left|right|bottom|inset|margin|padding|(min|max)?(width|height)|flex|grid|zoom)/i;

function movesItsTarget(animation: Animation): boolean {
  const { effect } = animation;
  if (animation.playState !== "running" || !(animation.timeline instanceof DocumentTimeline)) return false;
  if (!(effect instanceof KeyframeEffect) || effect.pseudoElement !== null) return false;
  return effect.getKeyframes().some((frame) => Object.keys(frame).some((name) => name !== "offset" && movesBoxes.test(name)));
}

export function moving(subject: string): Obstacle {
  return new Obstacle(`${subject} is still moving`, undefined, true);
}

/** An animation counts from its start, when it may not have moved anything yet. */
export function isAnimated(element: Element): boolean {
  return closest(element, (one) => Element.prototype.getAnimations.call(one).some(movesItsTarget)) !== null;
}

export function placeOf(element: Element): string {
  const { x, y, width, height } = boxOf(surfaceOf(element));
  return [x, y, width, height].join();
}

/** A timer may move an element less often than frames come. */
const longestTick = 80;

/** Follows one target over a step's attempts. Frames are waited for only when something could be moving. */
export class Rest {
  private place: string | undefined;
  private framesToWatch = 0;
  private restsAt = 0;

  /** `isKnownStill` says that the runtime has just seen it at rest. */
  constructor(private readonly isKnownStill: boolean) {}

  /** Call before scrolling. */
  notice(element: Element, afterFrame: boolean): void {
    const place = placeOf(element);
    if (this.place === undefined) {
      // The first frame of a scripted animation often shows it where it was.
      this.framesToWatch = this.isKnownStill || isCalm() ? 0 : 2;
      const restyled = this.framesToWatch > 0 && closest(element, (one) => restyledAt(one) > performance.now() - longestTick);
      if (restyled) this.restsAt = restyledAt(restyled) + longestTick;
    } else if (place !== this.place) {
      this.framesToWatch = 2;
      this.restsAt = performance.now() + longestTick;
    } else if (afterFrame) {
      this.framesToWatch--;
    }
    this.place = place;
  }

  /** The page hears of a scroll at the next frame, and may then rebuild, move or close things. */
  scrolled(element: Element): void {
    this.place = placeOf(element);
    this.framesToWatch = Math.max(this.framesToWatch, 1);
  }

  get isReached(): boolean {
    return (this.framesToWatch <= 0 && performance.now() >= this.restsAt) || !runsCallbacks();
  }
}
