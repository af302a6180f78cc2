// Where a link leads, in a form that lasts and holds no token.
import { attribute, matches } from "../dom";
import { digestOf } from "./digest";
import { fold } from "./words";

/** "https://a.test/x?do=edit#top" as "/x?~wqmb#top". The host differs between deployments, and any parameter may be a secret. */
export function targetOf(href: string): string {
  if (/^(?:javascript|data|blob):|^#?$/i.test(href)) return "";
  const [, path = "", query = "", fragment = ""] =
    /^(?:(?:https?:)?\/\/[^/]*)?([^?;#]*)[^?#]*\??([^#]*)(#[^=?]*$)?/.exec(href) ?? [];
  return path + (query && `?~${digestOf(query)}`) + fragment;
}

/** Whether following it opens another page, which a fragment or a link that a script takes over does not. */
export function navigates(element: Element): element is HTMLAnchorElement {
  if (
    !(element instanceof HTMLAnchorElement) ||
    matches(element, "[data-method],[data-turbo-method],[hx-post],[hx-delete],[aria-pressed]")
  )
    return false;
  const isRoute = /^#!?\/./.test(element.hash);
  const isHere = element.href.split("#")[0] === location.href.split("#")[0];
  return targetOf(attribute(element, "href") ?? "") !== "" && (isRoute || !isHere);
}

export function isInNavigation(element: Element): boolean {
  return matches(element, ":is(nav,[role=navigation],body>header,body>footer) *");
}

/** Whether the last part of the link's path spells `name`, as "/account/login/" does "Log in". */
export function isNamedFor(element: Element, name: string): boolean {
  const part = /([^/.]+)(?:\.\w+)?\/?$/.exec(targetOf(attribute(element, "href") ?? ""))?.[1];
  const plain = (text: string): string => fold(text.normalize("NFD").replace(/\p{M}/gu, ""));
  return part !== undefined && [plain(name), fold(encodeURIComponent(name))].includes(plain(part));
}

/** Older fingerprints hold some of the parameters in clear, and leave out the rest. */
export function hasTarget(href: string, recorded: string): boolean {
  const seen = targetOf(href);
  if (seen === recorded || recorded.includes("?~")) return seen === recorded;
  const query = /\?[^#]*/;
  const pairsOf = (address: string): string[] => query.exec(address)?.[0].slice(1).split("&") ?? [];
  return (
    seen.replace(query, "") === recorded.replace(query, "") && pairsOf(recorded).every((pair) => pairsOf(href).includes(pair))
  );
}
