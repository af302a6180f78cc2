// Finds the elements that a locator describes.
import { labelsOf, mayBeNamed, nameOf, withBareNames } from "../aria/names";
import { whileStill } from "../still";
import { roleOf, selectorForRole } from "../aria/roles";
import { isAriaHidden } from "../aria/states";
import { findBound } from "./bound";
import { being } from "./being";
import { byText, containing, notContaining } from "./by-text";
import { byColumn, NoSuchColumn } from "./columns";
import { attribute, isFrame, isVisible } from "../dom";
import { dataCells, holdersOf } from "./having";
import { type Filter, isFilter, type Locator, type Wanted } from "./locator";
import { bestFits, Fit, type Matcher, matcherFor, normalise, orLoosely, withoutIcons } from "./match";
import { EntersFrame, Obstacle, Refusal } from "../outcome";
import { findAsPlaywright } from "./playwright-rules";
import { byCss, byXpath, type Scope } from "./search";
import { toSource } from "./source";
import { CELL } from "./tables";
import { amongAllRows, requireWholeList, startAtTop, withoutFilter } from "./undrawn";

export const labelled = "input, textarea, select, button, output, meter, progress, [aria-label], [aria-labelledby]";
export const attributeFor = { placeholder: "placeholder", alt: "alt", title: "title", testid: "data-testid" };

/** Without the signs that mark a field as required, and the colon. */
function bareLabel(text: string): string {
  return withoutIcons(text).replace(/^[\s*＊]+|[\s*＊:：]+$/g, "");
}

/** A text that is nothing but such signs is meant as it is. */
function bareMatcher(wanted: Wanted, bare: (text: string) => string): Matcher {
  const matcher = matcherFor(typeof wanted === "string" && bare(wanted).trim() !== "" ? bare(wanted) : wanted, true);
  return (text) => matcher(bare(text));
}

const fieldRoles = /^(textbox|searchbox|combobox|listbox|spinbutton|slider|checkbox|radio|switch|radiogroup|group)$/;

function byRole(scopes: Scope[], role: string, wanted: Wanted | undefined): Element[] {
  const candidates = byCss(scopes, selectorForRole(role));
  // A styled box hides its input from assistive technology as well, and `check` still has to find it.
  const hasRole = (element: Element): boolean =>
    roleOf(element) === role && (!isAriaHidden(element) || (element instanceof HTMLInputElement && !isVisible(element)));
  if (wanted === undefined) return candidates.filter(hasRole);

  const matcher = matcherFor(wanted, true);
  const named = (among: Element[]): Element[] => bestFits(among, (element) => (hasRole(element) ? matcher(nameOf(element)) : Fit.none));
  let plausible = candidates;
  if (typeof wanted === "string") {
    // Names are slow to compute, so first try only where the markup has the text. CSS may still add some.
    const folded = normalise(wanted).toLowerCase();
    plausible = candidates.filter((element) => mayBeNamed(element, folded));
    const likely = named(plausible);
    if (likely.some(isVisible)) return likely;
  }
  const barely = bareMatcher(wanted, fieldRoles.test(role) ? bareLabel : withoutIcons);
  const barelyFits = (element: Element): Fit => (hasRole(element) ? barely(nameOf(element)) : Fit.none);
  return orLoosely(named(candidates), () => withBareNames(() => bestFits(fieldRoles.test(role) ? candidates : plausible, barelyFits)));
}

function byLabel(scopes: Scope[], wanted: Wanted): Element[] {
  const matcher = matcherFor(wanted, true);
  const fitOf = (control: Element, fits: Matcher): Fit => labelsOf(control).map(fits).reduce((a, b) => (a > b ? a : b), Fit.none);
  // A custom element that takes part in forms can have a <label> too.
  const candidates = byCss(scopes, `label, ${labelled}`).map((one) =>
    one instanceof HTMLLabelElement && one.control?.localName.includes("-") ? one.control : one,
  );
  const controls = new Set(candidates);
  const barely = bareMatcher(wanted, bareLabel);
  return orLoosely(
    bestFits(controls, (control) => fitOf(control, matcher)),
    () => withBareNames(() => bestFits(controls, (control) => fitOf(control, barely))),
  );
}

function byAttribute(scopes: Scope[], name: string, wanted: Wanted): Element[] {
  const matcher = matcherFor(wanted, true);
  return bestFits(byCss(scopes, `[${name}]`), (element) => matcher(attribute(element, name) ?? ""));
}

/** Hidden matches are passed over, unless there are no others. */
export function preferVisible(elements: Element[]): Element[] {
  const visible = elements.filter(isVisible);
  return visible.length > 0 ? visible : elements;
}

function isCell(locator: Locator): locator is Locator & { kind: "role" } {
  return locator.kind === "role" && locator.name === "cell";
}

function isColumn(locator: Locator): boolean {
  return locator.kind === "column" || (locator.kind === "inside" && isColumn(locator.parts[0]));
}

/** What follows `having`. There `cell` is any cell of data, since markup decides whether one is a row header or a gridcell. */
function findPart(locator: Locator, scopes: Scope[], isSettled: boolean): Element[] {
  if (isCell(locator)) return dataCells(byCss(scopes, CELL), locator.text);
  if (isFilter(locator) && locator.parts.length === 1) return filtered(findPart(locator.parts[0], scopes, isSettled), locator, isSettled);
  if (locator.kind === "either") {
    const preferred = unlessNoColumn(() => findPart(locator.parts[0], scopes, isSettled));
    if (preferred.some(isVisible)) return preferred;
    if (!isSettled) throw new Unsettled(`the page did not settle, so ${toSource(locator.parts[0])} might still have come`);
    return findPart(locator.parts[1], scopes, isSettled);
  }
  try {
    return find(locator, scopes, isSettled);
  } catch (error) {
    throw error instanceof EntersFrame ? new Refusal("usage", "what follows `having` cannot look into a frame") : error;
  }
}

function filtered(candidates: Element[], filter: Filter, isSettled: boolean): Element[] {
  const holders = (among: Element[], part: Locator): Element[] => holdersOf(findPart(part, among, isSettled), among, part.kind === "text");
  switch (filter.kind) {
    case "containing":
      return containing(candidates, filter.text);
    case "not containing":
      return notContaining(candidates, filter.text);
    case "being":
    case "not being":
      return being(candidates, filter.name, filter.kind === "being");
    case "having":
      return holders(candidates, filter.parts[1]);
    case "not having": {
      // `having` passes over a holder further out, and a text in another letter case. Asked by itself, each is found.
      const nearest = new Set(holders(candidates, filter.parts[1]));
      return candidates.filter((one) => !nearest.has(one) && holders([one], filter.parts[1]).length === 0);
    }
  }
}

/** For those to whom a missing column is an answer. */
export function unlessNoColumn(search: () => Element[]): Element[] {
  try {
    return search();
  } catch (error) {
    if (error instanceof NoSuchColumn) return [];
    throw error;
  }
}

function find(locator: Locator, scopes: Scope[], isSettled: boolean): Element[] {
  if (isFilter(locator)) return filtered(find(locator.parts[0], scopes, isSettled), locator, isSettled);
  switch (locator.kind) {
    case "css":
      return byCss(scopes, locator.text);
    case "xpath":
      return byXpath(scopes, locator.text);
    case "text":
      return byText(scopes, locator.text, (selector) => byCss(scopes, selector));
    case "label":
      return byLabel(scopes, locator.text);
    case "placeholder":
    case "alt":
    case "title":
    case "testid":
      return byAttribute(scopes, attributeFor[locator.kind], locator.text);
    case "role":
      return byRole(scopes, locator.name, locator.text);
    case "column":
      return byColumn(scopes, locator.text);
    case "nth": {
      const pick = (scope: Scope): Element | undefined => {
        const among = preferVisible(amongAllRows(() => find(locator.parts[0], [scope], isSettled), (found) => locator.index < 0 || !startAtTop(found)));
        const whole = withoutFilter(locator.parts[0]);
        if (locator.index < 0) requireWholeList(whole === locator.parts[0] ? among : find(whole, [scope], isSettled));
        return among.at(locator.index > 0 ? locator.index - 1 : -1);
      };
      return [...new Set(scopes.flatMap((scope) => pick(scope) ?? []))];
    }
    case "inside": {
      const within = find(locator.parts[1], scopes, isSettled);
      if (within.some(isFrame)) throw new EntersFrame();
      // A column is made of its cells, which are therefore in it.
      if (isCell(locator.parts[0]) && isColumn(locator.parts[1])) return dataCells(within, locator.parts[0].text);
      return find(locator.parts[0], within, isSettled);
    }
    case "either": {
      const [first, fallback] = locator.parts;
      const preferred = unlessNoColumn(() => find(first, scopes, isSettled));
      if (preferred.some(isVisible)) return preferred;
      const others = find(fallback, scopes, isSettled);
      if (!others.some(isVisible) && (preferred.length > 0 || others.length === 0)) return preferred;
      if (!isSettled) throw new Unsettled(`the page did not settle, so ${toSource(first)} might still have come`);
      return others;
    }
    case "playwright":
      return findAsPlaywright(locator, scopes, (bound) => find(bound, scopes, isSettled));
    case "element":
      return findBound(locator, () => (locator.parts ? visibleMatches(locator.parts[0]) : []));
  }
}

/** Thrown when only a fallback matches, and the page may yet show what comes before it. */
export class Unsettled extends Obstacle {}

/** Every match, hidden ones too, in rendered order. */
export function locate(locator: Locator, root: Scope = document, isSettled = true): Element[] {
  return whileStill(() => find(locator, [root], isSettled));
}

export function visibleMatches(locator: Locator, root: Scope = document): Element[] {
  return locate(locator, root).filter(isVisible);
}
