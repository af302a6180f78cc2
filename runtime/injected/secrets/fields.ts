// The one test for a field that holds a secret.
import { attribute, matches, select } from "../dom";
import { rememberPassword, wasPassword } from "./revealed";

/** By the `autocomplete` word of the field. */
const OTHER_SECRETS: Record<string, string> = { "one-time-code": "code", "cc-number": "card_number", "cc-csc": "card_code" };

/** Whether the page masks the element's text, has done so before, or calls it a password. */
export function isPassword(element: Element, style = getComputedStyle(element)): boolean {
  const isMasked = !["", "none"].includes(style.getPropertyValue("-webkit-text-security"));
  if (!(element instanceof HTMLInputElement)) return isMasked;
  if (isMasked || element.type === "password") rememberPassword(element);
  return wasPassword(element) || matches(element, "[autocomplete*='-password' i]");
}

/** A name for what the field holds, if that must not be written down. */
export function secretIn(field: Element): string | undefined {
  const purpose = (attribute(field, "autocomplete") ?? "").toLowerCase().split(/\s+/);
  return Object.entries(OTHER_SECRETS).find(([word]) => purpose.includes(word))?.[1] ?? (isPassword(field) ? "password" : undefined);
}

/** Which password field keys are about to go to: the same as last time, another, or none. */
export type PasswordField = "same" | "other" | null;

let lastPassword: Element | undefined;
let textBefore: string | undefined;
const entered = new WeakSet<Element>();

function shownText(): string {
  const plain = Array.from(select(document, "input")).filter((field) => field instanceof HTMLInputElement && field.type !== "hidden" && !isPassword(field));
  const root = document.documentElement;
  return [location.host, location.pathname, document.title, root.innerText, ...plain.map((field) => (field as HTMLInputElement).value)].join("\n");
}

/** What the document showed before the first password went into it. A word that is here is no echo of one. */
export function textBeforePassword(): string {
  return textBefore ?? "";
}

export function passwordFieldOf(field: Element | null): PasswordField {
  if (!field || !isPassword(field)) return null;
  const isSame = field === lastPassword;
  textBefore ??= shownText();
  lastPassword = field;
  entered.add(field);
  return isSame ? "same" : "other";
}

/** What a read of a password field gives. One that no step has typed into may hold data, such as a new API key. */
export function passwordRead(field: Element, text: string | null): { password: string; isEntered: boolean } | string | null {
  return text && isPassword(field) ? { password: text, isEntered: entered.has(field) } : text;
}

/** Some pages copy what is typed into the field's `value` attribute, and so into the markup. */
export function withoutPasswords(element: Element, html: string): string {
  if (!lastPassword) return html;
  const fields = [...select(element, "input[value]:not([value=''])")].filter((field) => entered.has(field));
  return fields.reduce((rest, { outerHTML }) => rest.replaceAll(outerHTML, () => outerHTML.replace(/ value="[^"]*"/, ' value="***"')), html);
}
