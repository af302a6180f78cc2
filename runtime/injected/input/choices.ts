// Selects and file inputs.
import { closest, contains, isVisible, matches, parentOf } from "../dom";
import { Obstacle, Refusal } from "../outcome";
import { refOf } from "../locate/refs";
import { keepTrying, type Request } from "../request";
import { byCss } from "../locate/search";
import { describe } from "../locate/source";
import { requireEnabled, theOne } from "../locate/target";
import { plan } from "./direct";
import { beginChoosing, DROPDOWN, isBackingSelect } from "./dropdown";
import { planChoices } from "./options";
import { approach, type FieldRequest, type Ready } from "./typing";
import { controlOf } from "./controls";

/** `element` if it fits `selector`, else its control or its only descendant that does. */
function ownOrOnly(element: Element, selector: string): Element | undefined {
  const control = controlOf(element);
  const fitting = Element.prototype.matches.call(control, selector) ? [control] : byCss([element], selector);
  return fitting.length === 1 ? fitting[0] : undefined;
}

/** Libraries keep the native select out of sight, and draw their own around it or beside it. */
function standInFor(list: Element | undefined): Element | undefined {
  if (!isBackingSelect(list)) return undefined;
  const drawn = closest(parentOf(list), (one) => matches(one, DROPDOWN)) ?? list.nextElementSibling;
  if (!drawn || !isVisible(drawn)) return undefined;
  return matches(drawn, DROPDOWN) ? drawn : byCss([drawn], DROPDOWN).find(isVisible);
}

/** One that is beside the native select may follow its changes, as Select2 does, which is the surest way. */
function beginThrough(request: FieldRequest & { choices: string[] }, list: HTMLSelectElement, standIn: Element): void {
  let labels = request.choices;
  let isPlanned = false;
  try {
    labels = planChoices(request, list, request.choices);
    isPlanned = !contains(standIn, list);
  } catch (error) {
    // The options may be the library's alone, or come from a search.
    if (!(error instanceof Obstacle)) throw error;
  }
  beginChoosing(standIn, labels, isPlanned);
}

export function prepareSelect(request: FieldRequest & { choices: string[] }): Promise<Ready> {
  return keepTrying(request, () => {
    const found = theOne(request, (one) => standInFor(one) !== undefined);
    const list = ownOrOnly(found, "select");
    const standIn = standInFor(list);
    const drawn = standIn || (list && (isVisible(list) || list === found)) ? undefined : (ownOrOnly(found, DROPDOWN) ?? ownOrOnly(found, "[role=combobox]"));
    if (drawn && drawn !== list) {
      requireEnabled(request, drawn);
      beginChoosing(drawn, request.choices);
      return { point: { x: 0, y: 0 }, origin, next: "dropdown" };
    }
    if (!(list instanceof HTMLSelectElement)) {
      throw new Refusal("failure", `${request.subject} is ${describe(found)}, not a <select>`, ["click it, and then click the option"]);
    }
    if (!list.multiple && request.choices.length !== 1) throw new Refusal("failure", `${request.subject} takes exactly one choice`);
    requireEnabled(request, list);
    if (standIn) {
      const point = approach(request, contains(standIn, list) ? standIn : (list.nextElementSibling ?? standIn));
      beginThrough(request, list, standIn);
      return { point, origin, next: "dropdown" };
    }
    const point = approach(request, isVisible(list) ? list : found);
    planChoices(request, list, request.choices);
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
