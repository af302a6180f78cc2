// Writes the locator that a careful person would write for an element.
import { labelsOf, nameOf } from "../aria/names";
import { whileStill } from "../still";
import { isOneOf, roleOf } from "../aria/roles";
import { attribute, childrenOf, collapse, isVisible, matches, parentOf, renderedText, tagOf } from "../dom";
import { isLasting, isTelling, lastingClasses, withoutCounts, withoutTimes } from "../heal/steady";
import { locate, preferVisible } from "./locate";
import type { Locator, Wanted } from "./locator";

const LONGEST_TEXT = 80;
const MOST_TEXTS = 5;
const MOST_SCOPES = 8;
const FIELD = "input:not([type=submit],[type=button],[type=reset],[type=image]),textarea,select,[contenteditable]";
const ITEM = "tr,li,article,section,fieldset,details,[role=row],[role=listitem],[role=article]";
const REGIONS =
  "dialog alertdialog form region group navigation main banner contentinfo complementary search table grid tabpanel menu toolbar radiogroup list listbox";

const css = (text: string): Locator => ({ kind: "css", text });
const inside = (inner: Locator, scope: Locator): Locator => ({ kind: "inside", parts: [inner, scope] });
const containing = (among: Locator, text: Wanted): Locator => ({ kind: "containing", text, parts: [among] });
const escaped = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
const isShort = (text: string): boolean => text !== "" && text.length <= LONGEST_TEXT;

/** The text, after a pattern for its lasting start if it ends in a count. */
function waysToSay(text: string, variables: string[]): Wanted[] {
  const lasting = withoutCounts(text);
  const isCounted = lasting !== text && isTelling(lasting) && text.startsWith(lasting);
  const loose = isCounted && !variables.some((variable) => text.includes(variable));
  return [...(loose ? [{ source: `^${escaped(lasting)}`, flags: "" }] : []), ...(isShort(text) ? [text] : [])];
}

/** By what a person sees, and by test id. */
function byMeaning(element: Element, variables: string[]): Locator[] {
  const role = roleOf(element);
  const isField = matches(element, FIELD);
  const spoken = role === null || role === "none" ? "" : nameOf(element);
  // An icon font's character cannot be read, nor told from another.
  const name = /^[\p{Co}\s]+$/u.test(spoken) ? "" : spoken;
  const byAttribute = (kind: "placeholder" | "alt" | "testid", from: string): Locator[] => {
    const text = collapse(attribute(element, from) ?? "");
    return isShort(text) ? [{ kind, text }] : [];
  };
  const byLabel = labelsOf(element)
    .filter(isShort)
    .map((text): Locator => ({ kind: "label", text }));
  const byRole = waysToSay(name, variables).map((text): Locator => ({ kind: "role", name: role ?? "", text }));
  const byText = waysToSay(isField || name ? "" : renderedText(element), variables).map((text): Locator => ({
    kind: "text",
    text,
  }));
  const byTestId = byAttribute("testid", "data-testid");
  // The browser words a file input's name, in the user's language.
  if (matches(element, "input[type=file]")) return [...byLabel, ...byTestId];
  if (isField) return [...byLabel, ...byAttribute("placeholder", "placeholder"), ...byRole, ...byTestId];
  // A name such as "×" is an icon.
  if (!isTelling(name)) return [...byLabel, ...byTestId, ...byRole, ...byText];
  return [...byRole, ...byAttribute("alt", "alt"), ...byTestId];
}

function byLastingAttribute(element: Element): Locator[] {
  const names = ["id", "data-test", "data-cy", "data-qa", "name", "title", "href"];
  if (matches(element, "[type=radio],[type=checkbox]")) names.push("value");
  return names.flatMap((name) => {
    const value = attribute(element, name) ?? "";
    // Any parameter of an address may be a token.
    if (!isLasting(value) || /["\\\n]|^#?$/.test(value) || (name === "href" && value.includes("="))) return [];
    return css(name === "id" && CSS.escape(value) === value ? `#${value}` : `${CSS.escape(tagOf(element))}[${name}="${value}"]`);
  });
}

/** By what sort of element it is, which is enough only inside a scope. */
function byKind(element: Element): Locator[] {
  const role = roleOf(element);
  const tag = CSS.escape(tagOf(element));
  const byClass = lastingClasses(element)
    .slice(-2)
    .reverse()
    .map((name) => css(`${tag}.${CSS.escape(name)}`));
  return [...(role === null || role === "none" ? [] : [{ kind: "role", name: role } as const]), ...byClass, css(tag)];
}

/** The texts shown in `scope` outside `element`: the variables, then those that last, then the rest. */
function textsIn(scope: Element, element: Element, variables: string[]): string[] {
  const texts: string[] = [];
  const visit = (parent: Element): void => {
    if (parent === element && parent !== scope) return;
    // A row's name takes in its fields. Only what the markup put there is used.
    if (parent instanceof HTMLInputElement && parent.type === "text" && tagOf(scope) === "tr" && isShort(parent.defaultValue))
      texts.push(parent.defaultValue);
    if (matches(parent, "button,select,textarea,[contenteditable]") || !isVisible(parent)) return;
    for (const child of childrenOf(parent)) {
      if (texts.length > 40) return;
      if (child instanceof Element) visit(child);
      else if (child instanceof Text && isShort(collapse(child.data))) texts.push(collapse(child.data));
    }
  };
  visit(scope);
  const used = variables.filter((variable) => texts.some((text) => hasWhole(text, variable)));
  const lasting = texts.filter((text) => isTelling(text) && withoutTimes(text) === text);
  const worded = lasting.filter((text) => /\p{L}/u.test(text));
  return [...new Set([...used, ...worded, ...lasting, ...texts])].slice(0, MOST_TEXTS);
}

function hasWhole(text: string, part: string): boolean {
  return new RegExp(`(?<![\\p{L}\\p{N}])${escaped(part)}(?![\\p{L}\\p{N}])`, "u").test(text);
}

/** Ways to point at `scope` by a text in it. */
function byContent(scope: Element, texts: string[], variables: string[]): Locator[] {
  const isRow = roleOf(scope) === "row";
  const [name] = lastingClasses(scope);
  const tag = CSS.escape(tagOf(scope));
  const kinds: Locator[] = isRow
    ? [{ kind: "role", name: "row" }]
    : [
        ...(matches(scope, ITEM) && tag !== "div" ? [css(tag)] : []),
        ...(name === undefined ? [] : [css(`.${CSS.escape(name)}`)]),
      ];
  const [list] = kinds.length === 0 ? byLastingAttribute(parentOf(scope) ?? scope) : [];
  if (list?.kind === "css") kinds.push(css(`${list.text} > ${tag}`));
  return texts.flatMap((text) => {
    // A variable must stay a text, so that it can be swapped. "Ada" is also in "Adam", hence the word boundaries.
    const plain: Locator[] =
      isRow && !variables.includes(text)
        ? [{ kind: "role", name: "row", text: { source: escaped(text), flags: "" } }]
        : kinds.map((kind) => containing(kind, text));
    const source = escaped(text).replace(/^(?=\w)|(?<=\w)$/g, "\\b");
    return [...plain, ...kinds.slice(-1).map((kind) => containing(kind, { source, flags: "" }))];
  });
}

/** Ways to point at `scope` by its own name or marks. */
function byIdentity(scope: Element): Locator[] {
  const role = roleOf(scope);
  const testId = attribute(scope, "data-testid");
  const marks = [...(testId ? [{ kind: "testid", text: testId } as const] : []), ...byLastingAttribute(scope)];
  if (role === null || !isOneOf(role, REGIONS)) return marks;
  const text = nameOf(scope);
  return isShort(text) ? [{ kind: "role", name: role, text }, ...marks] : [...marks, { kind: "role", name: role }];
}

function isOnly(element: Element, locator: Locator, root?: Element): boolean {
  const found = preferVisible(locate(locator, root));
  return found.length === 1 && found[0] === element;
}

/** The ancestors in which `inner` finds only the element: rows and other repeated items first, then from near to far. */
function scopesFor(element: Element, inner: Locator, above = element): Element[] {
  const scopes: Element[] = [];
  for (let scope = parentOf(above); scope && tagOf(scope) !== "body" && isOnly(element, inner, scope); scope = parentOf(scope)) {
    if (tagOf(scope) !== "slot") scopes.push(scope);
  }
  const isNamed = (scope: Element): boolean => matches(scope, `${ITEM},dialog,form,nav,[role=dialog]`);
  return [...new Set([...scopes.filter(isNamed), ...scopes.slice(-1), ...scopes])].slice(0, MOST_SCOPES);
}

function* scoped(element: Element, inner: Locator, variables: string[]): Generator<Locator> {
  const scopes = scopesFor(element, inner);
  const contents = (scope: Element): Locator[] => byContent(scope, textsIn(scope, element, variables), variables);
  for (const scope of scopes) {
    const isRow = matches(scope, "tr,li,[role=row],[role=listitem]");
    for (const way of isRow ? contents(scope) : [...byIdentity(scope), ...contents(scope)]) yield inside(inner, way);
  }
  // The same row in two tables.
  const [row] = scopes;
  const [way] = row ? contents(row) : [];
  if (!row || !way) return;
  for (const outer of scopesFor(element, inside(inner, way), row)) {
    for (const outerWay of byIdentity(outer)) yield inside(inner, inside(way, outerWay));
  }
}

/** In a row that shows a variable, the locator has to follow the variable, even if the row is the only one today. */
function* throughVariables(element: Element, inners: Locator[], variables: string[]): Generator<Locator> {
  if (variables.length === 0) return;
  const uses = (locator: Locator): boolean =>
    "text" in locator &&
    typeof locator.text === "string" &&
    variables.some((variable) => hasWhole(locator.text as string, variable));
  yield* inners.filter((inner) => inner.kind !== "css" && uses(inner));
  for (const inner of inners.slice(0, 2)) {
    for (const scope of scopesFor(element, inner).filter((one) =>
      matches(one, "tr,li,article,[role=row],[role=listitem],[class*=card],[class*=item]"),
    )) {
      const shown = textsIn(scope, element, variables).filter((text) => variables.includes(text));
      for (const way of byContent(scope, shown, variables).filter(uses)) yield inside(inner, way);
    }
  }
}

function* proposals(element: Element, variables: string[]): Generator<Locator> {
  const meanings = byMeaning(element, variables);
  const attributes = byLastingAttribute(element);
  const kinds = byKind(element);
  yield* throughVariables(element, [...meanings, ...kinds], variables);
  yield* meanings;
  for (const inner of meanings.slice(0, 2)) yield* scoped(element, inner, variables);
  yield* attributes;
  if (matches(element, ITEM)) yield* byContent(element, textsIn(element, element, variables), variables);
  for (const inner of [...attributes.slice(0, 1), ...kinds]) {
    if (!meanings.length && !matches(element, ":is(tr,li) *")) yield inner;
    yield* scoped(element, inner, variables);
  }
  for (const among of [...meanings.slice(0, 1), ...kinds]) {
    const found = preferVisible(locate(among));
    yield found.length === 1 ? among : { kind: "nth", index: found.indexOf(element) + 1, parts: [among] };
  }
}

/**
 * A locator whose one visible match is `element`; a hidden element is the only match.
 * `variables` are texts that the caller will swap for `${…}`, so locators that hold them whole come first.
 */
export function ownLocator(element: Element, variables: string[] = []): Locator {
  return whileStill(() => {
    for (const locator of proposals(element, variables.map(collapse).filter(Boolean))) {
      if (isOnly(element, locator)) return locator;
    }
    // Only a hidden element among visible ones of its kind gets here.
    const steps: string[] = [];
    for (let step: Element | null = element; step; step = parentOf(step)) {
      const parent = parentOf(step);
      const rank = parent
        ? childrenOf(parent)
            .filter((node) => node instanceof Element)
            .indexOf(step) + 1
        : 1;
      steps.unshift(`${CSS.escape(tagOf(step))}:nth-child(${String(rank)})`);
    }
    return css(steps.join(" > "));
  });
}
