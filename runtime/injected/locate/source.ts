// Locators and elements put into the words of a script, for messages.
import { nameOf } from "../aria/names";
import { roleOf } from "../aria/roles";
import { attribute, renderedText, tagOf } from "../dom";
import type { Filter, Locator, Wanted } from "./locator";

const escapes: Record<string, string> = { "\n": "\\n", "\t": "\\t" };

export function quote(wanted: Wanted): string {
  if (typeof wanted !== "string") return String(new RegExp(wanted.source, wanted.flags));
  return `"${wanted.replace(/["\\\n\t]|\$(?=\{)/g, (found) => escapes[found] ?? `\\${found}`)}"`;
}

function operand(locator: Locator, ...loose: Locator["kind"][]): string {
  return loose.includes(locator.kind) ? `(${toSource(locator)})` : toSource(locator);
}

function refinable(locator: Locator): string {
  return operand(locator, "having", "not having", "inside", "either");
}

/** What follows the filter's first part. */
export function conditionOf(filter: Filter): string {
  return `${filter.kind} ${"text" in filter ? quote(filter.text) : "name" in filter ? filter.name : refinable(filter.parts[1])}`;
}

export function toSource(locator: Locator): string {
  switch (locator.kind) {
    case "role":
      return locator.text === undefined ? `role ${locator.name}` : `${locator.name} ${quote(locator.text)}`;
    case "containing":
    case "not containing":
    case "being":
    case "not being":
      return `${refinable(locator.parts[0])} ${conditionOf(locator)}`;
    case "nth": {
      const { index } = locator;
      const position = index === 1 ? "first" : index === -1 ? "last" : `nth ${String(index)}`;
      return `${refinable(locator.parts[0])} ${position}`;
    }
    case "inside":
      return `${operand(locator.parts[0], "inside", "either")} in ${operand(locator.parts[1], "either")}`;
    case "having":
    case "not having":
      return `${operand(locator.parts[0], "inside", "either")} ${conditionOf(locator)}`;
    case "column":
      return typeof locator.text === "string" ? `column ${quote(locator.text)}` : `column (${quote(locator.text)})`;
    case "either":
      return locator.parts.map(toSource).join(" | ");
    case "playwright":
      return `playwright(${toSource(locator.parts[0])})`;
    case "element":
      return `@${locator.name}`;
    default:
      return `${locator.kind} ${quote(locator.text)}`;
  }
}

/** Cuts between words only: part of a secret would get past the masking. */
export function shorten(text: string): string {
  const limit = 60;
  return text.length <= limit ? text : `${text.slice(0, limit + 1).replace(/\S*$/, "")}…`;
}

/** An element as a person would point it out: `dialog "Cookies"`, or `<div class="veil">`. */
export function describe(element: Element): string {
  const role = roleOf(element);
  const name = role === null ? "" : nameOf(element);
  if (role !== null && name !== "") return `${role} ${quote(shorten(name))}`;
  const mark = ["id", "class", "src"].find((one) => attribute(element, one));
  const marked = mark === undefined ? "" : ` ${mark}=${quote(shorten(attribute(element, mark) ?? ""))}`;
  const text = renderedText(element);
  return `<${tagOf(element)}${marked}>${text === "" ? "" : ` with the text ${quote(shorten(text))}`}`;
}
