// What a script can read from the page.
import { nextChange, quietFor, runsCallbacks, version } from "./activity";
import { isDisabled } from "./aria/states";
import { stateOf } from "./locate/being";
import { bind, isUntouched } from "./locate/bound";
import { textOf } from "./locate/columns";
import { attribute, isRendered, isVisible, matches, parentOf, renderedLines, renderedText } from "./dom";
import { computedStyle, isInView, plainBox } from "./layout-reads";
import { unlessNoColumn, Unsettled } from "./locate/locate";
import { isVisibleToPlaywright, textForPlaywright } from "./locate/playwright-rules";
import { Obstacle, Refusal } from "./outcome";
import { keepTrying, type Request } from "./request";
import { byCss } from "./locate/search";
import { passwordRead, withoutPasswords } from "./secrets/fields";
import { remembered, whileStill } from "./still";
import { describe } from "./locate/source";
import { refOf } from "./locate/refs";
import { fieldOf } from "./input/typing";
import { matchesOf, requireNoRival, theOne, visibleAmong } from "./locate/target";
import { amongAllRows, requireWholeList, withoutFilter } from "./locate/undrawn";
import { controlOf, focusedElement, isEnabled } from "./input/controls";
import { noteTargets } from "./travel/hook";

type OfOne = keyof typeof readsOfOne;

export interface ReadRequest extends Request {
  kind: OfOne | "count" | "all" | "visible";
  argument: string;
  keepsLines: boolean;
  ifMissing: "wait" | "fail" | "give_null";
  /** False for a read that an `expect` is going to repeat. */
  explains: boolean;
}

function valueOf(element: Element, request: Request): string {
  const control = element instanceof HTMLSelectElement ? element : fieldOf(element);
  if (request.locator.kind === "playwright" && !matches(controlOf(element), "input, textarea, select"))
    throw new Refusal("failure", `${request.subject} is ${describe(element)}, which is not a field`);
  if (control instanceof HTMLSelectElement) return Array.from(control.selectedOptions, (option) => option.value).join(", ");
  if (control instanceof HTMLElement && control.isContentEditable) return renderedText(control);
  if (!(control instanceof HTMLFormElement) && "value" in control && !(control instanceof HTMLLIElement)) return String(control.value);
  const stated = attribute(control, "aria-valuetext") ?? attribute(control, "aria-valuenow");
  if (stated !== null) return stated;
  throw new Refusal("failure", `${request.subject} is ${describe(element)}, which has no value`, ["try: text of …"]);
}

function stateRead(element: Element, { kind, subject }: { kind: string; subject: string }): boolean {
  const state = stateOf(element, kind);
  if (state === null) throw new Refusal("failure", `${subject} is ${describe(element)}, which cannot be ${kind}`);
  return state;
}

function boxRead(element: Element, request: Request & { ifMissing: string }): object | null {
  const box = request.frame?.isHidden ? null : plainBox(element);
  if (box || request.ifMissing === "give_null") return box;
  throw new Obstacle(`${request.subject} is on the page, but has no box`);
}

/** What the page's scripts have set cannot be seen from here, so the runtime reads the element in the page's own world. */
function propertyRead(element: Element, { argument: name }: { argument: string }): object | string {
  if (name === "innerHTML" || name === "outerHTML") return withoutPasswords(parentOf(element) ?? element, Reflect.get(Element.prototype, name, element));
  const password = /value$/i.test(name) ? passwordRead(element, name) : null;
  return { ref: refOf(element), ...(password && typeof password === "object" && { isPassword: true, isEntered: password.isEntered }) };
}

const readsOfOne = {
  text: (element: Element, request: ReadRequest) =>
    (request.keepsLines ? renderedLines : request.locator.kind === "playwright" ? textForPlaywright : textOf)(element),
  value: valueOf,
  html: (element: Element) => Reflect.get(Element.prototype, "innerHTML", element),
  attribute: (element: Element, request: ReadRequest) => attribute(element, request.argument),
  enabled: (element: Element, request: Request) =>
    request.locator.kind === "playwright" ? !isDisabled(controlOf(element)) : !request.frame?.isDisabled && isEnabled(element),
  focused: stateRead,
  checked: stateRead,
  selected: stateRead,
  expanded: stateRead,
  pressed: stateRead,
  inViewport: (element: Element, request: Request) => !request.frame?.isHidden && isInView(element),
  box: boxRead,
  style: (element: Element, request: ReadRequest) => computedStyle(element, request.argument),
  property: propertyRead,
};

/** The page hides it, unlike an element that is only empty, or of a kind that is never drawn. */
function isConcealed(element: Element): boolean {
  return !isRendered(element) && !matches(element, "script, style, template, title, option, optgroup, desc") && !isVisible(element);
}

let readAt = -1;
const stillVersion = remembered<Document, number>(version);

export function readNow(request: ReadRequest): unknown {
  readAt = stillVersion(document);
  const { kind } = request;
  if (kind === "count" && request.argument === "untouched" && request.locator.kind === "element") {
    return Number(isUntouched(request.locator.name, request.locator.text ?? ""));
  }
  const isAboutColumn = kind === "visible" && request.locator.kind === "column";
  const all = amongAllRows(
    () => (isAboutColumn ? unlessNoColumn(() => matchesOf(request)) : matchesOf(request)),
    (found) => kind === "count" || kind === "all" || (kind === "visible" && !found.some(isVisible)),
  );
  noteTargets(request, all);
  if (request.locator.kind === "playwright") {
    if (kind === "count" || kind === "all") return kind === "count" ? all.length : bind(all);
    requireNoRival(request, all);
    if (kind === "visible") return !request.frame?.isHidden && all.some(isVisibleToPlaywright);
  }
  if (kind === "count" || (kind === "all" && request.argument !== "hidden")) {
    const visible = visibleAmong(request, all);
    const locator = withoutFilter(request.locator);
    if (request.argument !== "drawn") requireWholeList(locator === request.locator ? visible : matchesOf({ ...request, locator }));
    return kind === "count" ? visible.length : bind(visible);
  }
  if (kind === "visible") return !request.frame?.isHidden && all.some(isVisible);
  if (kind === "all") return bind(all);
  if (request.ifMissing === "give_null" && all.every((one) => kind === "text" && isConcealed(one))) return null;
  const element = (all.length === 1 ? all[0] : undefined) ?? theOne(request, () => true, all);
  const answer = readsOfOne[kind](element, request);
  if (typeof answer !== "string" || kind === "style" || kind === "property") return answer;
  if (kind === "html") return withoutPasswords(element, answer);
  if (kind === "attribute" && request.argument.toLowerCase() !== "value") return answer;
  return passwordRead(kind === "value" ? fieldOf(element) : element, answer);
}

export async function read(request: ReadRequest): Promise<unknown> {
  const waits = request.ifMissing === "wait" && !/^(enabled|focused|checked|selected|expanded|pressed|inViewport)$/.test(request.kind);
  let verdict: Obstacle | undefined;
  const value = await keepTrying(request, () => {
    try {
      return whileStill(() => readNow(request));
    } catch (error) {
      // Even a read that does not wait has to know whether a fallback counts.
      if (waits || !(error instanceof Obstacle) || error instanceof Unsettled) throw error;
      verdict = error;
      return null;
    }
  });
  if (verdict) throw new Refusal("failure", verdict.message, request.explains ? verdict.explain() : []);
  return value;
}

export async function changeSinceRead({ ms }: { ms: number }): Promise<boolean> {
  if (!runsCallbacks()) return false;
  if (version() === readAt) await nextChange(ms);
  readAt = version();
  return true;
}

const born = Math.random().toString(36);

/** Form values, scrolling and the focus change what a page shows without changing its markup. */
export function state(): { version: string; quietFor: number } {
  const controls = byCss([document], "input, textarea, select") as HTMLInputElement[];
  const values = controls.map((control) => [control.value, control.checked, control === focusedElement()]);
  const hovered = document.querySelectorAll(":hover").length;
  return { version: JSON.stringify([born, version(), location.href, scrollX, scrollY, hovered, values]), quietFor: quietFor() };
}
