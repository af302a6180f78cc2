// What a script can read from the page.
import { nextChange, quietFor, runsCallbacks, version } from "./activity";
import { checkedState } from "./aria/states";
import { bind, isUntouched } from "./locate/bound";
import { textOf } from "./locate/columns";
import { attribute, contains, isRendered, isVisible, matches, renderedLines, renderedText } from "./dom";
import { unlessNoColumn, Unsettled } from "./locate/locate";
import { isVisibleToPlaywright, textForPlaywright } from "./locate/playwright-rules";
import { Obstacle, Refusal } from "./outcome";
import { keepTrying, type Request } from "./request";
import { byCss } from "./locate/search";
import { passwordRead, withoutPasswords } from "./secrets/fields";
import { remembered, whileStill } from "./still";
import { describe } from "./locate/source";
import { checkableOf } from "./input/pointer";
import { fieldOf, focusedElement } from "./input/typing";
import { controlOf, isEnabled, matchesOf, requireNoRival, theOne, visibleAmong } from "./locate/target";
import { amongAllRows, requireWholeList, withoutFilter } from "./locate/undrawn";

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
  if (control instanceof HTMLSelectElement) return Array.from(control.selectedOptions, (option) => option.value).join(", ");
  if (control instanceof HTMLElement && control.isContentEditable) return renderedText(control);
  if (!(control instanceof HTMLFormElement) && "value" in control && !(control instanceof HTMLLIElement)) return String(control.value);
  const stated = attribute(control, "aria-valuetext") ?? attribute(control, "aria-valuenow");
  if (stated !== null) return stated;
  throw new Refusal("failure", `${request.subject} is ${describe(element)}, which has no value`, ["try: text of …"]);
}

const readsOfOne = {
  text: (element: Element, request: ReadRequest) =>
    (request.keepsLines ? renderedLines : request.locator.kind === "playwright" ? textForPlaywright : textOf)(element),
  value: valueOf,
  html: (element: Element) => Reflect.get(Element.prototype, "innerHTML", element),
  attribute: (element: Element, request: ReadRequest) => attribute(element, request.argument),
  enabled: (element: Element, request: Request) => isEnabled(request, element),
  focused: (element: Element) => {
    const holder = focusedElement();
    return [element, controlOf(element)].some((one) => one === holder || (one.shadowRoot !== null && contains(one, holder)));
  },
  checked: (element: Element, request: Request) => {
    const box = checkableOf(element);
    if (!box) throw new Refusal("failure", `${request.subject} is ${describe(element)}, which cannot be checked`);
    return checkedState(box) === true;
  },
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
  if (typeof answer !== "string") return answer;
  if (kind === "html") return withoutPasswords(element, answer);
  if (kind === "attribute" && request.argument.toLowerCase() !== "value") return answer;
  return passwordRead(kind === "value" ? fieldOf(element) : element, answer);
}

export async function read(request: ReadRequest): Promise<unknown> {
  const waits = request.ifMissing === "wait" && !/^(enabled|focused|checked)$/.test(request.kind);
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
