// Finds the elements that a locator describes.
import { labelsOf, mayBeNamed, nameOf, withCache } from "../aria/names";
import { roleOf, selectorForRole } from "../aria/roles";
import { isAriaHidden } from "../aria/states";
import { findBound } from "./bound";
import { byText, containing } from "./by-text";
import { attribute, isFrame, isVisible } from "../dom";
import type { Locator, Wanted } from "./locator";
import { bestFits, Fit, matcherFor, normalise } from "./match";
import { EntersFrame, Obstacle } from "../outcome";
import { byCss, byXpath, type Scope } from "./search";
import { toSource } from "./source";

export const labelled = "input, textarea, select, button, output, meter, progress, [aria-label], [aria-labelledby]";
export const attributeFor = { placeholder: "placeholder", alt: "alt", testid: "data-testid" };

function byRole(scopes: Scope[], role: string, wanted: Wanted | undefined): Element[] {
  const candidates = byCss(scopes, selectorForRole(role));
  // A styled box hides its input from assistive technology as well, and `check` still has to find it.
  const hasRole = (element: Element): boolean =>
    roleOf(element) === role && (!isAriaHidden(element) || (element instanceof HTMLInputElement && !isVisible(element)));
  if (wanted === undefined) return candidates.filter(hasRole);

  const matcher = matcherFor(wanted, true);
  const named = (among: Element[]): Element[] => bestFits(among, (element) => (hasRole(element) ? matcher(nameOf(element)) : Fit.none));
  if (typeof wanted === "string") {
    // Names are slow to compute, so first try only where the markup has the text. CSS may still add some.
    const folded = normalise(wanted).toLowerCase();
    const likely = named(candidates.filter((element) => mayBeNamed(element, folded)));
    if (likely.some(isVisible)) return likely;
  }
  return named(candidates);
}

function byLabel(scopes: Scope[], wanted: Wanted): Element[] {
  const matcher = matcherFor(wanted, true);
  const fitOf = (element: Element): Fit => labelsOf(element).map(matcher).reduce((a, b) => (a > b ? a : b), Fit.none);
  // A custom element that takes part in forms can have a <label> too.
  const candidates = byCss(scopes, `label, ${labelled}`).map((one) =>
    one instanceof HTMLLabelElement && one.control?.localName.includes("-") ? one.control : one,
  );
  return bestFits(new Set(candidates), fitOf);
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

function find(locator: Locator, scopes: Scope[], isSettled: boolean): Element[] {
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
    case "testid":
      return byAttribute(scopes, attributeFor[locator.kind], locator.text);
    case "role":
      return byRole(scopes, locator.name, locator.text);
    case "containing":
      return containing(find(locator.parts[0], scopes, isSettled), locator.text);
    case "nth": {
      const pick = (scope: Scope): Element | undefined =>
        preferVisible(find(locator.parts[0], [scope], isSettled)).at(locator.index > 0 ? locator.index - 1 : -1);
      return [...new Set(scopes.flatMap((scope) => pick(scope) ?? []))];
    }
    case "inside": {
      const within = find(locator.parts[1], scopes, isSettled);
      if (within.some(isFrame)) throw new EntersFrame();
      return find(locator.parts[0], within, isSettled);
    }
    case "either": {
      const [first, fallback] = locator.parts;
      const preferred = find(first, scopes, isSettled);
      if (preferred.some(isVisible)) return preferred;
      const others = find(fallback, scopes, isSettled);
      if (!others.some(isVisible) && (preferred.length > 0 || others.length === 0)) return preferred;
      if (!isSettled) throw new Unsettled(`the page did not settle, so ${toSource(first)} might still have come`);
      return others;
    }
    case "element":
      return findBound(locator, () => (locator.parts ? visibleMatches(locator.parts[0]) : []));
  }
}

/** Thrown when only a fallback matches, and the page may yet show what comes before it. */
export class Unsettled extends Obstacle {}

/** Every match, hidden ones too, in rendered order. */
export function locate(locator: Locator, root: Scope = document, isSettled = true): Element[] {
  return withCache(() => find(locator, [root], isSettled));
}

export function visibleMatches(locator: Locator, root: Scope = document): Element[] {
  return locate(locator, root).filter(isVisible);
}
