// Chooses among the options of a native select.
import { Fit, matcherFor } from "../locate/match";
import { Obstacle, Refusal } from "../outcome";
import type { Request } from "../request";
import { quote, shorten } from "../locate/source";
import { plan } from "./direct";

/** The step's option `by`. */
type ChoiceRequest = Request & { by?: string | null };

function optionsFitting(options: HTMLOptionElement[], choice: string, by?: string | null): HTMLOptionElement[] {
  const matcher = matcherFor(choice, true);
  const hasLabel = (option: HTMLOptionElement): boolean => matcher(option.label) === Fit.exact;
  const hasValue = (option: HTMLOptionElement): boolean => option.value === choice;
  const hasLabelInAnyCase = (option: HTMLOptionElement): boolean => matcher(option.label) !== Fit.none;
  if (by === "value") return options.filter(hasValue);
  if (by === "either") return options.filter((option) => hasValue(option) || hasLabel(option)).slice(0, 1);
  if (typeof by === "string" && by !== "label") throw new Refusal("usage", '`by` must be "label", "value" or "either"');
  const tests = by === "label" ? [hasLabel, hasLabelInAnyCase] : [hasLabel, hasValue, hasLabelInAnyCase];
  return tests.map((test) => options.filter(test)).find((some) => some.length > 0) ?? [];
}

function optionFor(request: ChoiceRequest, list: HTMLSelectElement, choice: string): HTMLOptionElement {
  const options = [...list.options];
  const fitting = optionsFitting(options, choice, request.by);
  const usable = fitting.filter((option) => !option.matches(":disabled"));
  const [first] = usable;
  const listed = (some: string[]): string => some.slice(0, 12).map(shorten).map(quote).join(", ") + (some.length > 12 ? ", …" : "");
  if (first && usable.every((option) => option.value === first.value)) return first;
  if (first) {
    throw new Obstacle(`${String(usable.length)} options of ${request.subject} are called ${quote(choice)}`, () => [`choose by value: ${listed(usable.map((option) => option.value))}`]);
  }
  if (fitting.length > 0) throw new Obstacle(`the option ${quote(choice)} of ${request.subject} is disabled`);
  throw new Obstacle(`${request.subject} has no option ${quote(choice)}`, () => (options.length > 0 ? [`it has ${listed(options.map((option) => (request.by === "value" ? option.value : option.label)))}`] : []));
}

/** Gives the labels of the options. */
export function planChoices(request: ChoiceRequest, list: HTMLSelectElement, choices: string[]): string[] {
  // A page may answer this by loading the options, or by rebuilding the list.
  list.focus({ preventScroll: true });
  const chosen = choices.map((choice) => optionFor(request, list, choice));
  plan(list, () => {
    if (!chosen.every((option) => list.contains(option))) throw new Obstacle(`the options of ${request.subject} kept being replaced`);
    list.selectedIndex = -1;
    for (const option of chosen) option.selected = true;
  });
  return chosen.map((option) => option.label);
}
