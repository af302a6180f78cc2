// Locators for reading: they say what an element is and where it stands, and never what it shows.
import { attribute, childrenOf, closest, isVisible, matches, parentOf, renderedText, tagOf } from "../dom";
import { isLasting, lastingClasses } from "../heal/steady";
import type { Locator } from "../locate/locator";
import type { Scope } from "../locate/search";
import { containing, css, inside, pattern } from "./reading";
import { escaped, hasWords, overlap, stemsOf, withBoundary, wordsIn } from "./wording";

export interface Goal {
  instruction: string;
  /** The instruction picks by comparing, so no row can be taken for granted. */
  compares: boolean;
  variables: string[];
  /** The stems of the instruction, and of the name and description of the field in hand. */
  asked: Set<string>;
  field: Set<string>;
  /** Whether a text has a value of the answer, or of a variable. */
  hasData: (text: string) => boolean;
}

const ITEM = "tr,li,article,option,[role=row],[role=listitem],[role=article],[role=option]";
const MARKS = ["data-testid", "data-test", "itemprop", "data-field", "data-label", "name", "role"];
const MOST_LEVELS = 6;

export const elementsIn = (parent: Scope): Element[] => childrenOf(parent).filter((node) => node instanceof Element);
const siblingsOf = (element: Element): Element[] =>
  elementsIn(parentOf(element) ?? element).filter((one) => one !== element);
const layoutOf = (element: Element): string => elementsIn(element).map(tagOf).join();
const tagSelector = (element: Element): string => CSS.escape(tagOf(element));

/** From near to far, stopping below `root` and the body. */
export function ancestorsOf(element: Element, root: Scope): Element[] {
  const ancestors: Element[] = [];
  for (
    let one = parentOf(element);
    one && one !== root && tagOf(one) !== "body" && tagOf(one) !== "html";
    one = parentOf(one)
  )
    ancestors.push(one);
  return element === root ? [] : ancestors;
}

/** Whether two siblings are items of one list. */
export function areAlike(one: Element, other: Element): boolean {
  if (tagOf(one) !== tagOf(other) || matches(one, "td,th,dt,dd,section") || !isVisible(other)) return false;
  if (tagOf(one) === "tr") return layoutOf(one) === layoutOf(other);
  const [name] = lastingClasses(one);
  if (matches(one, ITEM) || name !== undefined)
    return name === undefined || matches(one, ITEM) || lastingClasses(other)[0] === name;
  return lastingClasses(other).length === 0 && layoutOf(one).includes(",") && layoutOf(one) === layoutOf(other);
}

export const isRepeated = (element: Element): boolean => siblingsOf(element).some((other) => areAlike(element, other));

export function isItem(element: Element): boolean {
  const isNamedSo = lastingClasses(element).some((name) =>
    /(?:card|item|row|product|result|entry|tile|post)$/i.test(name),
  );
  return matches(element, ITEM) || isNamedSo || isRepeated(element);
}

/** Selectors for the element by itself, the most telling first, and its tag last. */
export function selectorsOf(element: Element, goal: Goal): string[] {
  const id = attribute(element, "id") ?? "";
  const marks = MARKS.flatMap((name) => {
    const value = attribute(element, name) ?? "";
    return isLasting(value) && !/["\\\n]/.test(value) && !goal.hasData(value) ? `[${name}="${value}"]` : [];
  });
  const names = [
    ...(isLasting(id) ? [`#${CSS.escape(id)}`] : []),
    ...lastingClasses(element).map((name) => `.${CSS.escape(name)}`),
  ];
  const telling = [
    ...marks.filter((mark) => mark.startsWith("[data-test")),
    ...names.filter((name) => !goal.hasData(name)),
    ...marks,
  ];
  const ranked = [...new Set(telling)].sort((a, b) => overlap(b, goal.field) - overlap(a, goal.field));
  return [...ranked.slice(0, 4), tagSelector(element)];
}

const shapeOf = (element: Element): string =>
  renderedText(element)
    .replace(/[\p{L}\s]+/gu, "a")
    .replace(/[\d.,]+/g, "9");

// A place among cells is a column. Among other elements it is a role only if no neighbour looks the same.
function byPlace(element: Element, isInRows: boolean): string[] {
  const tag = tagSelector(element);
  const same = elementsIn(parentOf(element) ?? element).filter((one) => tagOf(one) === tagOf(element));
  const hasDouble = same.some((one) => one !== element && shapeOf(one) === shapeOf(element));
  const isFair =
    matches(element, "td,th,[role=cell],[role=gridcell]") || (!matches(element, ITEM) && (isInRows || !hasDouble));
  return same.length > 1 && isFair ? [`${tag}:nth-of-type(${String(same.indexOf(element) + 1)})`] : [];
}

function* byStructure(element: Element, root: Scope, goal: Goal, isInRows: boolean): Generator<string> {
  const own = selectorsOf(element, goal);
  const tag = tagSelector(element);
  const ancestors = ancestorsOf(element, root).slice(0, MOST_LEVELS);
  const named = ancestors.flatMap((ancestor) => selectorsOf(ancestor, goal).slice(0, -1).slice(0, 2));
  yield* own.slice(0, -1);
  if (root instanceof Element || /^h\d$/.test(tag)) yield tag;
  for (const outer of named) yield* own.map((inner) => `${outer} ${inner}`);
  yield tag;
  let path = "";
  for (const step of [element, ...ancestors.slice(0, 3)]) {
    const [place = tagSelector(step)] = byPlace(step, isInRows);
    path = path ? `${place} > ${path}` : place;
    const parent = parentOf(step);
    if (parent === root) yield* [path, `> ${path}`];
    else if (parent)
      yield* selectorsOf(parent, goal)
        .slice(0, -1)
        .map((outer) => `${outer} > ${path}`);
  }
}

function byTerm(element: Element, root: Scope, goal: Goal): Locator[] {
  const holder = [element, ...ancestorsOf(element, root).slice(0, 1)].find((one) => one.previousElementSibling);
  const term = holder?.previousElementSibling;
  if (holder !== element || !term) return [];
  const text = renderedText(term);
  const isCaption =
    tagOf(term) === "dt" || text.endsWith(":") || (overlap(text, goal.field) > 0 && wordsIn(text).length < 4);
  const isPlain = /^[^"\d]{1,40}$/.test(text) && /^[a-z\d]+$/.test(tagOf(term)) && !goal.hasData(text);
  return isCaption && isPlain
    ? [{ kind: "xpath", text: `//${tagOf(term)}[normalize-space()="${text}"]/following-sibling::*[1]` }]
    : [];
}

function textsOf(element: Element): string[] {
  return childrenOf(element).flatMap((node) =>
    node instanceof Element ? textsOf(node) : (node.textContent?.trim() ?? "") || [],
  );
}

/** Ways to single out `row` that the task itself gives: a variable, a name, a caption, "first" or "last". */
function* keysOf(row: Element, root: Scope, goal: Goal): Generator<Locator> {
  const kinds = rowSelectors(row, root, goal).slice(0, 2).map(css);
  const texts = textsOf(row).slice(0, 12);
  for (const kind of kinds) {
    for (const variable of goal.variables) {
      const text = texts.find((one) => one.includes(variable) && hasWords(one, variable));
      if (text !== undefined) yield containing(kind, withBoundary(variable, text));
    }
    const isNamed = (text: string): boolean =>
      hasWords(goal.instruction, text) || (!/\d/.test(text) && stemsOf(text).size < 4 && overlap(text, goal.field) > 0);
    for (const text of texts.flatMap((one) => one.split(/[,:;] /).slice(0, 1))) {
      if (/\p{L}/u.test(text) && isNamed(text) && !goal.hasData(text))
        yield containing(kind, pattern(escaped(text).replace(/^(?=\w)|(?<=\w)$/g, "\\b")));
    }
    const rank = ["first", "second", "third", "last"].findIndex((word) =>
      new RegExp(`\\b${word}\\b(?! ?name)`, "i").test(goal.instruction),
    );
    if (rank >= 0) yield { kind: "nth", index: rank === 3 ? -1 : rank + 1, parts: [kind] };
  }
}

/**
 * Locators that may find `element` inside `root`; `undefined` stands for the root. Several rows test each
 * other, but a lone value in one of the page's rows must have a reason for being in that row.
 */
export function* waysTo(element: Element, root: Scope, goal: Goal, isInRows: boolean): Generator<Locator | undefined> {
  if (element === root) {
    yield undefined;
    return;
  }
  const line = [element, ...ancestorsOf(element, root)];
  const row = line.find(isRepeated) ?? line.find((one) => matches(one, ITEM) && goal.variables.length > 0);
  if (row && !isInRows) {
    if (goal.compares) return;
    for (const key of keysOf(row, root, goal)) {
      if (row === element) yield key;
      else for (const inner of [...byStructure(element, row, goal, false)].slice(0, 12)) yield inside(css(inner), key);
    }
  }
  const needsReason = !isInRows && row !== undefined && isRepeated(row) && (matches(row, ITEM) || isRecord(row));
  const isReason = (selector: string): boolean => !needsReason || overlap(selector, goal.field) > 0;
  yield* selectorsOf(element, goal).slice(0, -1).filter(isReason).map(css);
  yield* byTerm(element, root, goal);
  for (const selector of byStructure(element, root, goal, isInRows)) {
    if (!needsReason) yield css(selector);
  }
}

// Columns and panels share a class too, but not what is inside them.
function isRecord(element: Element): boolean {
  return siblingsOf(element).some((other) => areAlike(element, other) && layoutOf(other) === layoutOf(element));
}

export function isInRecord(element: Element): boolean {
  const isMenu =
    closest(element, (one) => matches(one, "nav,[role=navigation],[role=menu],[role=tablist],form,thead")) !== null;
  const isEntry = (one: Element): boolean =>
    matches(one, "tr,li,[role=row],[role=listitem]") || (lastingClasses(one).length > 0 && isRecord(one));
  return !isMenu && [element, ...ancestorsOf(element, document).slice(0, 4)].some(isEntry);
}

/** Selectors that may find `row` and all its fellows. */
export function rowSelectors(row: Element, root: Scope, goal: Goal): string[] {
  const fellows = siblingsOf(row).filter((other) => areAlike(row, other));
  // A class that only some rows have would filter them, which is right only if the task speaks of it.
  const isFair = (selector: string): boolean =>
    fellows.every((other) => matches(other, selector)) || overlap(selector, goal.asked) > 0;
  const own = selectorsOf(row, goal).filter((selector) => !selector.startsWith("#") && isFair(selector));
  const tag = tagOf(row) === "tr" ? "tr:has(> td)" : tagSelector(row);
  const kinds = [...own.slice(0, -1), ...(tagOf(parentOf(row) ?? row) === "tbody" ? ["tbody > tr"] : []), tag];
  const nested = ancestorsOf(row, root)
    .slice(0, MOST_LEVELS)
    .flatMap((ancestor, level) =>
      selectorsOf(ancestor, goal)
        .slice(0, -1)
        .slice(0, 2)
        .flatMap((outer) =>
          kinds.map((kind) => `${outer}${level === 0 && !kind.startsWith("tbody") ? " > " : " "}${kind}`),
        ),
    );
  const parent = parentOf(row);
  const bare = [
    ...kinds.slice(own.length - 1),
    ...(parent ? [`${parent === root ? "" : `${tagSelector(parent)} `}> ${tag}`] : []),
  ];
  return [...own.slice(0, -1), ...nested, ...bare];
}
