// Native selects and file inputs.
import { isVisible } from "../dom";
import { Fit, matcherFor } from "../match";
import { Obstacle, Refusal } from "../outcome";
import { refOf } from "../refs";
import { keepTrying, type Request } from "../request";
import { byCss } from "../search";
import { describe, quote, shorten } from "../source";
import { controlOf, requireEnabled, theOne } from "../target";
import { plan } from "./direct";
import { approach, type FieldRequest, type Ready } from "./typing";

function optionFor(request: Request, list: HTMLSelectElement, choice: string): HTMLOptionElement {
  const options = [...list.options];
  const matcher = matcherFor(choice, true);
  const tests: ((option: HTMLOptionElement) => boolean)[] = [
    (option) => matcher(option.label) === Fit.exact,
    (option) => option.value === choice,
    (option) => matcher(option.label) !== Fit.none,
  ];
  const fitting = tests.map((test) => options.filter(test)).find((some) => some.length > 0) ?? [];
  const usable = fitting.filter((option) => !option.matches(":disabled"));
  const [first] = usable;
  const listed = (some: string[]): string => some.slice(0, 12).map(shorten).map(quote).join(", ") + (some.length > 12 ? ", …" : "");
  if (first && usable.every((option) => option.value === first.value)) return first;
  if (first) {
    throw new Obstacle(`${String(usable.length)} options of ${request.subject} are called ${quote(choice)}`, () => [`choose by value: ${listed(usable.map((option) => option.value))}`]);
  }
  if (fitting.length > 0) throw new Obstacle(`the option ${quote(choice)} of ${request.subject} is disabled`);
  throw new Obstacle(`${request.subject} has no option ${quote(choice)}`, () => (options.length > 0 ? [`it has ${listed(options.map((option) => option.label))}`] : []));
}

/** `element` if it fits `selector`, else its control or its only descendant that does. */
function ownOrOnly(element: Element, selector: string): Element | undefined {
  const control = controlOf(element);
  const fitting = Element.prototype.matches.call(control, selector) ? [control] : byCss([element], selector);
  return fitting.length === 1 ? fitting[0] : undefined;
}

export function prepareSelect(request: FieldRequest & { choices: string[] }): Promise<Ready> {
  return keepTrying(request, () => {
    const found = theOne(request);
    const list = ownOrOnly(found, "select");
    if (!(list instanceof HTMLSelectElement)) {
      throw new Refusal("failure", `${request.subject} is ${describe(found)}, not a <select>`, ["click it, and then click the option"]);
    }
    if (!list.multiple && request.choices.length !== 1) throw new Refusal("failure", `${request.subject} takes exactly one choice`);
    requireEnabled(request, list);
    const point = approach(request, isVisible(list) ? list : found);
    // A page may answer this by loading the options, or by rebuilding the list.
    list.focus({ preventScroll: true });
    const chosen = request.choices.map((choice) => optionFor(request, list, choice));
    plan(list, () => {
      if (!chosen.every((option) => list.contains(option))) throw new Obstacle(`the options of ${request.subject} kept being replaced`);
      list.selectedIndex = -1;
      for (const option of chosen) option.selected = true;
    });
    return { point, origin, next: "direct" };
  });
}

/** The file input's reference; "" if it is to be emptied by `apply`; null for something that opens a chooser. */
export function prepareUpload(request: Request & { count: number }): Promise<string | null> {
  return keepTrying(request, () => {
    const found = theOne(request, (one) => one instanceof HTMLInputElement);
    const input = ownOrOnly(found, "input[type=file i]");
    if (!(input instanceof HTMLInputElement)) {
      if (found instanceof HTMLInputElement && found.type !== "button") throw new Refusal("failure", `${request.subject} is ${describe(found)}, which takes no files`);
      return null;
    }
    requireEnabled(request, input);
    if (request.count > 1 && !input.multiple) throw new Refusal("failure", `${request.subject} takes only one file`);
    if (request.count > 0) return refOf(input);
    plan(input, () => {
      input.value = "";
    });
    return "";
  });
}
