// How a locator's text or pattern is compared with the page's.
import { collapse, isVisible } from "../dom";
import type { Wanted } from "./locator";
import { Refusal } from "../outcome";

export const enum Fit {
  none,
  ignoringCase,
  exact,
}

export type Matcher = (text: string) => Fit;

export function normalise(text: string): string {
  return collapse(text).normalize();
}

// Through upper case, so that "Straße" agrees with "STRASSE".
function fold(text: string): string {
  return text.toUpperCase().toLowerCase();
}

/** `whole` says whether text must equal, or only be included. A pattern matches anywhere. */
export function matcherFor(wanted: Wanted, whole: boolean): Matcher {
  if (typeof wanted !== "string") {
    const pattern = compile(wanted.translated ?? wanted.source, wanted.flags);
    return (text) => (pattern.test(collapse(text)) ? Fit.exact : Fit.none);
  }
  const plain = normalise(wanted);
  const folded = fold(plain);
  return (raw) => {
    const text = normalise(raw);
    if (whole ? text === plain : text.includes(plain)) return Fit.exact;
    return (whole ? fold(text) === folded : fold(text).includes(folded)) ? Fit.ignoringCase : Fit.none;
  };
}

// A script's pattern always suits Unicode mode. One from a C++ program or a recording may not.
export function compile(source: string, flags: string): RegExp {
  for (const mode of ["u", ""]) {
    try {
      return new RegExp(source, flags + mode);
    } catch {
      continue;
    }
  }
  throw new Refusal("usage", `/${source}/ is not a pattern that JavaScript accepts`);
}

/**
 * A cheap test on an element's raw text: false only if no rendering of it, with parts hidden or spaced
 * differently, can include `wanted`.
 */
export function sieveFor(wanted: Wanted): (raw: string) => boolean {
  if (typeof wanted !== "string") return () => true;
  const letters = fold(wanted.normalize("NFD")).match(/[!-~]/g) ?? [];
  return (raw) => {
    const text = fold(/[^\s!-~]/.test(raw) ? raw.normalize("NFD") : raw);
    let at = 0;
    return letters.every((letter) => (at = text.indexOf(letter, at) + 1) > 0);
  };
}

/** Icon fonts draw the private characters of Unicode. */
export function withoutIcons(text: string): string {
  return text.replace(/\p{Co}/gu, " ");
}

/** What `exactly` finds or, if none of that is visible, what `loosely` does. */
export function orLoosely(exactly: Element[], loosely: () => Element[]): Element[] {
  if (exactly.some(isVisible)) return exactly;
  const others = loosely();
  return exactly.length === 0 || others.some(isVisible) ? others : exactly;
}

/** The candidates that fit. If a visible one agrees in case too, only those that do. */
export function bestFits(candidates: Iterable<Element>, fitOf: (element: Element) => Fit): Element[] {
  const fitting: Element[] = [];
  const exact: Element[] = [];
  for (const element of candidates) {
    const fit = fitOf(element);
    if (fit !== Fit.none) fitting.push(element);
    if (fit === Fit.exact) exact.push(element);
  }
  if (exact.length === 0 || exact.length === fitting.length) return fitting;
  return exact.some(isVisible) || !fitting.some(isVisible) ? exact : fitting;
}
