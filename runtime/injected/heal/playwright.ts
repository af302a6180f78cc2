// A selector engine for generated Playwright tests. It passes on an element only if that fits its step's recording.
import type { Locator } from "../locate/locator";
import { misfitOf, type Recorded } from "./sentences";

type Question = Partial<Recorded & { locator: Locator }>;

export function queryAll(element: Element, selector: string): Element[] {
  const { locator = { kind: "css", text: "*" }, sentence = "", hasFallbacks = false } = JSON.parse(selector) as Question;
  return misfitOf(element, locator, { sentence, hasFallbacks }) === undefined ? [element] : [];
}

export function query(element: Element, selector: string): Element | undefined {
  return queryAll(element, selector)[0];
}
