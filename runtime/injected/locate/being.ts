// The states of one element, which `is` reads and `being` picks by.
import { checkedState, expandedState, levelOf, pressedState, selectedState } from "../aria/states";
import { contains } from "../dom";
import { Obstacle, Refusal } from "../outcome";
import { checkableOf, controlOf, focusedElement, isEnabled } from "../input/controls";

function isFocused(element: Element): boolean {
  const holder = focusedElement();
  return [element, controlOf(element)].some((one) => one === holder || (one.shadowRoot !== null && contains(one, holder)));
}

/** `null` if the element cannot have that state. */
export function stateOf(element: Element, state: string): boolean | null {
  switch (state) {
    case "checked": {
      const box = checkableOf(element);
      return box && checkedState(box) === true;
    }
    case "selected":
      return selectedState(element);
    case "expanded":
      return expandedState(element);
    case "pressed":
      return pressedState(element);
    case "focused":
      return isFocused(element);
    case "enabled":
    case "disabled":
      return isEnabled(element) === (state === "enabled");
    default:
      if (/^level [1-9]\d*$/.test(state)) return state === `level ${String(levelOf(element))}`;
      throw new Refusal("usage", `there is no state \`${state}\``);
  }
}

/**
 * The candidates that are in the state, or are not. If none of them can be, the page shows it in some other way, and
 * every one would pass for being without it.
 */
export function being(candidates: Element[], state: string, isWanted: boolean): Element[] {
  const states = candidates.map((one) => stateOf(one, state));
  if (!isWanted && candidates.length > 0 && states.every((one) => one === null))
    throw new Obstacle(`none of the matches before \`not being ${state}\` can be ${state}`);
  return candidates.filter((_, at) => (states[at] === true) === isWanted);
}
