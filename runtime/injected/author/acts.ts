// What a step is aimed at, in terms that hold after the page has been drawn or loaded again.
import { nameOf } from "../aria/names";
import { roleOf } from "../aria/roles";
import { closest, isVisible, matches, select } from "../dom";
import { itemAround, textsOf } from "./items";

interface Item {
  /** As few of its first texts as tell it from the others. Its later ones may show the step's effect. */
  key: string;
  whole: string;
}

/** See runtime/agent/done_steps.hpp. */
interface Act {
  address: string;
  /** The same for all that submits one form. */
  control: string;
  items: Item[];
  /** It may do something though it sends no request that writes. */
  isButton: boolean;
  hasInvalidField: boolean;
}

function itemOf(element: Element): Item[] {
  const [item, list = []] = itemAround(element) ?? [];
  if (!item) return [];
  const texts = textsOf(item);
  const others = list.filter((one) => one !== item).map(textsOf);
  const telling = texts.findIndex((_, end) => others.every((other) => texts.slice(0, end + 1).some((text, at) => text !== other[at])));
  const joined = (some: string[]): string => some.map((text) => `${text}\n`).join("");
  return [{ key: joined(telling < 0 ? texts : texts.slice(0, telling + 1)), whole: joined(texts) }];
}

/** A query holds a record's number, but also the way that one came by. */
function addressOfRecord(): string {
  const [route = "", routeQuery = ""] = location.hash.split("?");
  const values = [location.search, routeQuery].flatMap((query) => [...new URLSearchParams(query).values()]);
  return [location.origin, location.pathname, route.replace(/^#$/, ""), ...values.filter((value) => /^[\da-f-]+$/i.test(value) && /\d/.test(value))].join(" ");
}

/** `isSubmit` is true for a step that submits a field's form, as Enter does. With no element, it is the focused one. */
export function actOn(target: Element | Document, isSubmit: boolean): Act {
  const aimed = target instanceof Element ? target : (document.activeElement ?? document.body);
  const element = closest(aimed, (one) => matches(one, "a[href], button, input, [role=button]")) ?? aimed;
  const { form = null, type = "" } = element as Partial<HTMLButtonElement>;
  const submits = form !== null && (["submit", "image"].includes(type) || isSubmit);
  const isButton = submits ? form.getAttribute("method") !== "get" && !closest(form, (one) => matches(one, "search, [role=search]")) : roleOf(element) === "button";
  const own = itemOf(element);
  return {
    address: addressOfRecord(),
    control: submits ? `form ${form.getAttribute("action")?.split("?", 1)[0] ?? ""}` : `${roleOf(element) ?? ""} ${nameOf(element)}`,
    // An action for many rows is aimed at the ticked ones.
    items: own.length > 0 ? own : [...select(document, ":is(tr, [role=row]) :is([type=checkbox]:checked, [aria-checked=true])")].flatMap(itemOf),
    isButton: (isButton || matches(element, "a[href='#'], a[href^='javascript:']")) && !matches(element, "[aria-haspopup], [aria-expanded]"),
    hasInvalidField: [...select(document, "[aria-invalid=true], input:invalid:focus")].some(isVisible),
  };
}
