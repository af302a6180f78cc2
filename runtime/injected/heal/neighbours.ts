// The controls around one: which of them it must not be taken for, and whether a redesign has been through them.
import { attribute, childrenOf, closest, contains, isVisible, matches, parentOf, select, tagOf, textContentOf } from "../dom";
import { isInNavigation, navigates } from "./addresses";
import { digestOf } from "./digest";
import { isLasting, isTelling, lastingClasses, withoutCounts } from "./steady";
import { classesOf, CONTROL, type Traits, traitsOf } from "./traits";
import { fold, meaningOf } from "./words";

export const MOST_NEAR = 6;
const FARTHEST = 30;
const MOST_READ = 500;
/** Attributes that come and go with a control's state. */
const STATE =
  /^(?:class|style|tabindex|disabled|checked|selected|hidden|value|data-(?:state|active|selected|v-.*)|_ng.*|aria-(?!label$).*)$/;

export function placeOf(element: Element): string {
  const steps: string[] = [];
  for (let step = parentOf(element); step && tagOf(step) !== "body" && steps.length < 3; step = parentOf(step)) {
    const id = attribute(step, "id") ?? "";
    if (isLasting(id)) steps.unshift(`#${id}`);
    else if (matches(step, "header,footer,nav,aside,main,form,dialog,table")) steps.unshift(tagOf(step));
  }
  return steps.join(" ");
}

/** The nearest control on each side, in the smallest ancestor that has any. */
export function controlsBeside(element: Element): Element[] {
  const group = closest(parentOf(element), (ancestor) => select(ancestor, CONTROL).length > 1);
  const controls = group ? Array.from(select(group, CONTROL)) : [];
  const at = controls.indexOf(element);
  const isApart = (one: Element): boolean => isVisible(one) && !contains(one, element);
  const sides =
    at < 0 ? [] : [controls.slice(Math.max(at - 4, 0), at).findLast(isApart), controls.slice(at + 1, at + 5).find(isApart)];
  return sides.filter((side) => side !== undefined);
}

export function namesBeside(element: Element): string[] {
  return controlsBeside(element).flatMap((side) => traitsOf(side).names.slice(0, 1).map(withoutCounts));
}

/** The visible controls around `element` in the page's order, the nearest first. `peers` holds it. */
export function nearestTo(element: Element, peers: Element[]): Element[] {
  const at = peers.indexOf(element);
  const around = Array.from({ length: FARTHEST }, (_, step) => [peers[at - step - 1] ?? [], peers[at + step + 1] ?? []]).flat(2);
  return around.filter((peer) => isVisible(peer) && !contains(peer, element) && !contains(element, peer));
}

/** Those of `strangers` whose text or markup has one of `words`, wherever they are. */
export function sharingWords(words: Set<string>, strangers: Element[]): Element[] {
  const textsOf = (one: Element): string =>
    [textContentOf(one)?.slice(0, 80), attribute(one, "aria-label"), attribute(one, "title"), ...classesOf(one)].join(" ");
  const sharing = strangers.slice(0, MOST_READ).filter((one) => meaningOf(textsOf(one)).some((word) => words.has(word)));
  return sharing.filter(isVisible).slice(0, MOST_NEAR);
}

/** A digest of what a control is known by: its name, or else its markup. */
export function identityOf({ names, classes, drawing, marks }: Traits): string {
  const name = names.find(isTelling);
  return digestOf(name ? fold(withoutCounts(name)) : [names, classes, drawing, marks["name"], marks["value"]].join());
}

function markupOf(element: Element, classes: string[]): string {
  const attributes = Element.prototype.getAttributeNames.call(element).filter((name) => !STATE.test(name));
  const parts = childrenOf(element).flatMap((child) => (child instanceof Element ? tagOf(child) : []));
  return [tagOf(element), attributes.sort(), classes.sort(), parts].join(" ");
}

/** A digest of how a control is made, apart from its words and its state. */
export function buildOf(element: Element): string {
  return digestOf(markupOf(element, lastingClasses(element)));
}

/** The same without its classes, any of which may be a state. */
export function skeletonOf(element: Element): string {
  return digestOf(markupOf(element, []));
}

/** A digest of all that could tell twins apart, in their order. */
export function lineUpOf(twins: Element[]): string {
  const lookOf = (twin: Element): string => {
    const shown = ["href", "src", "style", "name", "title", "alt"].flatMap((name) =>
      [twin, ...select(twin, "*")].slice(0, 8).map((part) => attribute(part, name)),
    );
    const data = Element.prototype.getAttributeNames.call(twin).filter((name) => /^data-/.test(name) && !STATE.test(name));
    const { marks, drawing } = traitsOf(twin);
    const { backgroundImage } = getComputedStyle(twin);
    return JSON.stringify([
      buildOf(twin),
      matches(twin, "[contenteditable]") ? textContentOf(twin) : "",
      shown,
      data.map((name) => attribute(twin, name)),
      marks,
      drawing,
      classesOf(twin),
      backgroundImage.replace(/\/\/[^/]*/g, ""),
    ]);
  };
  return digestOf(twins.slice(0, MOST_READ).map(lookOf).join());
}

/** For two controls of one name: links to one address, or buttons that send one form alike, unless each has a row. */
export function doTheSame(one: Element, other: Element): boolean {
  const rowOf = (control: Element): Element | null =>
    isInNavigation(control)
      ? null
      : closest(control, (step) => matches(step, "tr,li,article,dialog,[role=row],[role=listitem],[role=dialog]"));
  const agree = (name: string): boolean => attribute(one, name) === attribute(other, name);
  if (navigates(one) && navigates(other))
    return one.href === other.href && (!rowOf(one) || !rowOf(other) || /\d/.test(one.pathname + one.search));
  const formOf = (control: Element): HTMLFormElement | null =>
    (control instanceof HTMLButtonElement || control instanceof HTMLInputElement) && matches(control, "[type=submit]")
      ? control.form
      : null;
  const sendsSame = formOf(one) !== null && formOf(one) === formOf(other);
  const data = [one, other]
    .flatMap((control) => Element.prototype.getAttributeNames.call(control))
    .filter((name) => name.startsWith("data-"));
  return sendsSame && rowOf(one) === rowOf(other) && ["name", "value", "formaction", "onclick", ...data].every(agree);
}
