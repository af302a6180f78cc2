// Decides when an element has come to rest.
import { isCalm, restyledAt, runsCallbacks } from "../activity";
import { boxOf, closest, parentOf, surfaceOf } from "../dom";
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

function isEndless(animation: Animation): boolean {
  return animation.effect?.getComputedTiming().iterations === Infinity;
}

function holds(box: DOMRect, inner: DOMRect): boolean {
  const [x, y] = [inner.x + inner.width / 2, inner.y + inner.height / 2];
  return x > box.left && x < box.right && y > box.top && y < box.bottom;
}

/** Whether the middle of the element stays on it all through a round, as when it pulses or bobs. */
function leavesInPlace(animation: Animation, element: Element): boolean {
  const { currentTime } = animation;
  const round = Number(animation.effect?.getComputedTiming().duration ?? 0);
  const now = boxOf(element);
  const stays = [1, 2, 3, 4, 5, 6, 7].every((eighths) => {
    animation.currentTime = Number(currentTime) + (round * eighths) / 4;
    return holds(boxOf(element), now);
  });
  animation.currentTime = currentTime;
  return stays;
}

function moversOf(element: Element): Animation[] {
  const movers: Animation[] = [];
  for (let one: Element | null = element; one; one = parentOf(one)) movers.push(...Element.prototype.getAnimations.call(one).filter(movesItsTarget));
  return movers;
}

/** An animation counts from its start, when it may not have moved anything yet. */
export function isAnimated(element: Element): boolean {
  return moversOf(element).some((animation) => !isEndless(animation) || !leavesInPlace(animation, element));
}

let earlierAnimations = new WeakSet<Animation>();

/** What is running before a press is no answer to it. */
export function noteAnimations(): void {
  earlierAnimations = new WeakSet(document.getAnimations());
}

/** Whether something in the document is being moved by a new animation that will end. */
export function isRearranging(): boolean {
  return document.getAnimations().some((animation) => !earlierAnimations.has(animation) && movesItsTarget(animation) && !isEndless(animation));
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
  private box = new DOMRect();
  private framesToWatch = 0;
  private restsAt = 0;

  /** `isKnownStill` says that the runtime has just seen it at rest. */
  constructor(private readonly isKnownStill: boolean) {}

  /** Call before scrolling. */
  notice(element: Element, afterFrame: boolean): void {
    const place = placeOf(element);
    if (this.place === undefined) {
      this.box = boxOf(element);
      // The first frame of a scripted animation often shows it where it was.
      this.framesToWatch = this.isKnownStill || isCalm() ? 0 : 2;
      const restyled = this.framesToWatch > 0 && closest(element, (one) => restyledAt(one) > performance.now() - longestTick);
      if (restyled) this.restsAt = restyledAt(restyled) + longestTick;
    } else if (place !== this.place && !(holds(boxOf(element), this.box) && moversOf(element).some(isEndless))) {
      this.box = boxOf(element);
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
