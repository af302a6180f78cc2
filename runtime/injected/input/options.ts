// Chooses among the options of a native select.
import { Fit, matcherFor } from "../locate/match";
import { Obstacle } from "../outcome";
import type { Request } from "../request";
import { quote, shorten } from "../locate/source";
import { plan } from "./direct";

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

export function planChoices(request: Request, list: HTMLSelectElement, choices: string[]): void {
  // A page may answer this by loading the options, or by rebuilding the list.
  list.focus({ preventScroll: true });
  const chosen = choices.map((choice) => optionFor(request, list, choice));
  plan(list, () => {
    if (!chosen.every((option) => list.contains(option))) throw new Obstacle(`the options of ${request.subject} kept being replaced`);
    list.selectedIndex = -1;
    for (const option of chosen) option.selected = true;
  });
}
