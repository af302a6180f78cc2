// Changes that the browser takes no real input for. One call plans the change and `apply` makes it, so
// that a call which has to be repeated never makes it twice.
import { isConnected } from "../dom";
import { Obstacle, Refusal } from "../outcome";
import type { Request } from "../request";

let planned: { control: Element; change: () => void } | undefined;

export function plan(control: Element, change: () => void): void {
  planned = { control, change };
}

export function planValue(request: Request, input: HTMLInputElement, text: string): void {
  const value = input.type === "color" ? text.trim().toLowerCase() : text.trim();
  // The browser drops or rounds what it cannot hold, so try it on a copy.
  const copy = input.cloneNode() as HTMLInputElement;
  copy.value = value;
  const isKept = input.type === "range" ? Number(copy.value) === Number(value) : input.type === "color" ? copy.value === value : copy.value !== "" || value === "";
  if (!isKept) {
    const forms: Record<string, string> = {
      "color": "#rrggbb",
      "date": "YYYY-MM-DD",
      "datetime-local": "YYYY-MM-DDThh:mm",
      "month": "YYYY-MM",
      "time": "hh:mm",
      "week": "YYYY-Www",
    };
    const range = `a number from ${input.min || "0"} to ${input.max || "100"}, in steps of ${input.step || "1"}`;
    throw new Refusal("failure", `${request.subject} cannot hold that value`, [`it takes ${forms[input.type] ?? range}`]);
  }
  plan(input, () => {
    // In the page's own world, where a Playwright test runs this, React hides from itself what goes through the element's setter.
    Reflect.set(HTMLInputElement.prototype, "value", value, input);
  });
}

export function apply(): null {
  const { control, change } = planned ?? {};
  planned = undefined;
  if (!control || !change || !isConnected(control)) throw new Obstacle("the control was replaced just before it was set");
  change();
  control.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  control.dispatchEvent(new Event("change", { bubbles: true }));
  return null;
}
