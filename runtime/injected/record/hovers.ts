// Finds the hovers that matter: those that bring up the control which is then clicked, as in a menu.
import { closest, contains, isVisible, matches, parentOf, select } from "../dom";
import { meantBy } from "./elements";
import { add, latest, on, type Sent, subjectOf } from "./steps";

const CONTROLS = "a[href],button,[role=menuitem],[role=button],[role=option]";
const LOOK_EVERY_MS = 250;
const SCRIPT_TIME_MS = 50;
const DEEPEST_MENU = 4;

/** What was showing, and after which step: a step may itself bring things up. */
let shown: { controls: Set<Element>; after: Sent | undefined } | undefined;
let revealers = new WeakMap<Element, Element>();

function look(hovered?: Element): void {
  const controls = new Set([...select(document, CONTROLS)].filter((one) => Element.prototype.checkVisibility.call(one, { checkVisibilityCSS: true })));
  const before = shown?.after === latest() ? shown?.controls : undefined;
  shown = { controls, after: latest() };
  if (!before) revealers = new WeakMap();
  if (!before || !hovered) return;
  const near = closest(hovered, (one) => matches(one, "li,tr")) ?? parentOf(hovered) ?? hovered;
  const opensElsewhere = matches(hovered, "[aria-haspopup]");
  for (const control of controls) {
    const isNear = opensElsewhere || contains(matches(near, "html,body") ? hovered : near, control);
    if (!before.has(control) && control !== hovered && isNear) revealers.set(control, hovered);
  }
}

export function recordHoversFor(control: Element): void {
  const path: Element[] = [];
  if (shown?.after !== latest()) return;
  for (let one = revealers.get(control); one && isVisible(one) && path.length < DEEPEST_MENU; one = revealers.get(one)) path.unshift(one);
  for (const subject of path.map(subjectOf)) add({ verb: "hover", operands: [subject.descriptor] }, subject);
}

export function watchHovers(): void {
  setInterval(look, LOOK_EVERY_MS);
  on("pointerover", (_event, hit) => {
    const hovered = meantBy(hit);
    look(hovered);
    setTimeout(() => {
      if (matches(hovered, ":hover")) look(hovered);
    }, SCRIPT_TIME_MS);
  });
}
