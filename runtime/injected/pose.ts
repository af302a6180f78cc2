// Holds a document still for a picture that is to be compared.
import { boxOf, contains, select, shadowOf } from "./dom";
import { matchesOf } from "./locate/target";
import type { Request } from "./request";
import { BLANK } from "./snapshot/dress";

let undo: (() => void)[] = [];
let masked: Element[] = [];

// An animation changes no attribute, and moves with its element.
function restyle(element: Element, style: Keyframe): void {
  const animation = Element.prototype.animate.call(element, [style, style], { fill: "both" });
  undo.push(() => {
    animation.cancel();
  });
}

function hold(animation: Animation): void {
  const { playState, playbackRate, currentTime, timeline, effect } = animation;
  if (playState !== "running" || playbackRate === 0 || !(timeline instanceof DocumentTimeline)) return;
  if (effect?.getComputedTiming().endTime !== Infinity) {
    animation.finish();
    return;
  }
  Object.assign(animation, { playbackRate: 0, currentTime: 0 });
  undo.push(() => Object.assign(animation, { playbackRate, currentTime }));
}

function isAwaited(image: HTMLImageElement, isWhole: boolean): boolean {
  if (image.complete || image.getClientRects().length === 0 || masked.some((one) => contains(one, image))) return false;
  const { left, top, right, bottom } = boxOf(image);
  return isWhole || (right >= 0 && bottom >= 0 && left <= innerWidth && top <= innerHeight);
}

function hasten(image: HTMLImageElement): void {
  if (image.loading !== "lazy") return;
  image.loading = "eager";
  undo.push(() => (image.loading = "lazy"));
}

/** Blanks the locator's matches too. Names something that is still loading, or gives "". It adds to any call before it. */
export function pose(request: Partial<Request> & { isWhole?: boolean }): string {
  for (const element of request.locator ? matchesOf(request as Request) : []) {
    restyle(element, BLANK);
    masked.push(element);
  }
  let loading = "";
  const roots: (Document | ShadowRoot)[] = [document];
  for (const root of roots) {
    root.getAnimations().forEach(hold);
    if (root.activeElement) restyle(root.activeElement, { caretColor: "transparent" });
    for (const element of select(root, "*")) {
      const shadow = shadowOf(element);
      if (shadow) roots.push(shadow);
      if (!(element instanceof HTMLImageElement) || !isAwaited(element, request.isWhole ?? false)) continue;
      loading = `the image ${element.src}`;
      hasten(element);
    }
  }
  // It is layout that asks for fonts.
  if (document.firstElementChild) boxOf(document.firstElementChild);
  return document.fonts.status === "loading" ? "a font" : loading;
}

export function endPose(): null {
  for (const restore of undo) restore();
  undo = [];
  masked = [];
  return null;
}
