// Turns a click at a point into a click on an element.
import { isInteractive } from "../aria/states";
import { boxOf, closest, isFrame, matches } from "../dom";
import { elementAt } from "../input/geometry";
import { refOf } from "../locate/refs";

type Point = [x: number, y: number];

/** `point` is inside the element, and is given only where it matters. */
export function targetAt(_root: unknown, [x, y]: Point): { ref: string; isFrame: boolean; point?: Point } | null {
  const hit = elementAt({ x, y });
  if (!hit || matches(hit, "html,body")) return null;
  const control = closest(hit, isInteractive);
  const element = control ?? hit;
  const { left, top } = boxOf(element);
  const border = isFrame(element) ? element.clientLeft : 0;
  const isPlain = control !== null && !matches(control, "[type=range],[role=slider]");
  return {
    ref: refOf(element),
    isFrame: isFrame(element),
    point: isPlain ? undefined : [Math.round(x - left - border), Math.round(y - top - border)],
  };
}
