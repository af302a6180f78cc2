// A selector engine for generated Playwright tests, with which they find rows and columns as hag does.
import { locate } from "./locate/locate";
import type { Locator } from "./locate/locator";
import type { Scope } from "./locate/search";

export function queryAll(root: Scope, selector: string): Element[] {
  return locate(JSON.parse(selector) as Locator, root);
}

export function query(root: Scope, selector: string): Element | undefined {
  return queryAll(root, selector)[0];
}
