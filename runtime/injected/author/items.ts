// The items of a page's lists, and the texts that tell them apart today and may not tomorrow.
import { attribute, childrenOf, closest, collapse, isVisible, matches, parentOf, tagOf } from "../dom";

const ITEM = "tr,li,article,option,[role=row],[role=listitem],[role=article],[role=option]";
const MENU = "nav,thead,[role=navigation],[role=menu],[role=menubar],[role=tablist],[role=toolbar]";
const SILENT = "script,style,noscript,template,textarea,[contenteditable]";
const CONTROL = "a[href],button,[role=link],[role=button],[type=radio],[type=checkbox]";
const LONGEST_TEXT = 200;

export const elementsIn = (parent: Element): Element[] => childrenOf(parent).filter((node) => node instanceof Element);

export const ownText = (element: Element): string =>
  collapse(
    childrenOf(element)
      .map((node) => (node instanceof Text ? node.data : ""))
      .join(" "),
  );

/** The same for the items of one list, and "" for what cannot be an item. */
export function kindOf(element: Element): string {
  if (tagOf(element) === "tr") return `tr ${elementsIn(element).map(tagOf).join()}`;
  if (matches(element, ITEM)) return tagOf(element);
  if (matches(element, "td,th,dt,dd,section,fieldset,[role=cell],[role=gridcell],[role=columnheader]")) return "";
  const [name] = (attribute(element, "class") ?? "").trim().split(/\s+/);
  const layout = elementsIn(element).map(tagOf).join();
  return name || layout.includes(",") ? `${tagOf(element)}.${name ?? ""} ${layout}` : "";
}

function listsIn(parent: Element): Element[][] {
  const byKind = new Map<string, Element[]>();
  for (const child of elementsIn(parent)) {
    const kind = kindOf(child);
    if (kind === "" || !(isVisible(child) || tagOf(child) === "option")) continue;
    const list = byKind.get(kind) ?? [];
    list.push(child);
    byKind.set(kind, list);
  }
  return [...byKind.values()].filter((list) => list.length > 1 || tagOf(parent) === "tbody");
}

interface Piece {
  text: string;
  /** It names something that can be opened, pressed or chosen. */
  isChoice: boolean;
  isButton: boolean;
}

function piecesOf(item: Element): Piece[] {
  const pieces: Piece[] = [];
  const visit = (element: Element): void => {
    const control = element instanceof HTMLLabelElement ? element.control : null;
    // A field's label is the same whatever the data.
    if (matches(element, `${SILENT},select,legend`) || (control && !matches(control, "[type=radio]"))) return;
    const text = ownText(element);
    const around = closest(element, (one) => one === item || matches(one, "a[href],button,label,option,[role=option]")) ?? item;
    if (text !== "" && text.length <= LONGEST_TEXT)
      pieces.push({ text, isChoice: matches(around, "a[href],label,option,[role=option]"), isButton: tagOf(around) === "button" });
    elementsIn(element).forEach(visit);
  };
  visit(item);
  return pieces;
}

/** Addresses and ids with a figure in them, such as "/product/7/", "/edit?id=7" and "row-7". */
function keysOf(item: Element): string[] {
  const addresses = [item, ...Array.from(item.querySelectorAll("a[href], form[action]"))].flatMap((one) => {
    const address = attribute(one, "href") ?? attribute(one, "action") ?? "";
    return [address, ...address.split("?", 1)];
  });
  return [...addresses, attribute(item, "id") ?? ""].filter((key) => /\d/.test(key) && /\D/.test(key));
}

export interface ItemTexts {
  /** What records are called, such as the products of a table. No program may hold one. */
  names: string[];
  /** Other texts that only one item has. They may be data, or the fixed entries of a menu. */
  others: string[];
}

function addTexts(list: Element[], found: { names: Set<string>; others: Set<string> }): void {
  const pieces = list.map(piecesOf);
  const tally = new Map<string, number>();
  const keys = list.map(keysOf);
  for (const text of pieces.flatMap((own, at) => [...new Set([...own.map((piece) => piece.text), ...(keys[at] ?? [])])]))
    tally.set(text, (tally.get(text) ?? 0) + 1);
  list.forEach((item, at) => {
    const own = (pieces[at] ?? []).filter(({ text, isButton }) => tally.get(text) === 1 && !(isButton && list.length === 1));
    const [first, ...rest] = own;
    const hasHeadings = closest(item, (one) => matches(one, "table"))?.querySelector("thead, th[scope=col]");
    const isRecord = rest.some(({ text }) => /\d/.test(text)) && Boolean(hasHeadings ?? item.querySelector(CONTROL));
    if (first && isRecord && list.length > 1 && matches(item, ITEM)) found.names.add(first.text);
    if (isRecord) for (const key of keys[at] ?? []) if (tally.get(key) === 1) found.names.add(key);
    for (const { text, isChoice } of own) if (isChoice || (own.length > 1 && (isRecord || matches(item, ITEM)))) found.others.add(text);
  });
}

export function itemTexts(root: Element): ItemTexts {
  const found = { names: new Set<string>(), others: new Set<string>() };
  const visit = (parent: Element): void => {
    if (matches(parent, `${SILENT},${MENU}`)) return;
    for (const list of listsIn(parent)) addTexts(list, found);
    elementsIn(parent).forEach(visit);
  };
  visit(root);
  return { names: [...found.names], others: [...found.others] };
}

export function textsOf(item: Element): string[] {
  return piecesOf(item).map(({ text }) => text);
}

/** The row or the card in which the element stands, and all of its list. */
export function itemAround(element: Element): [Element, Element[]] | null {
  if (closest(element, (one) => matches(one, MENU))) return null;
  for (let one = element, parent = parentOf(one); parent; one = parent, parent = parentOf(one)) {
    const list = listsIn(parent).find((items) => items.includes(one));
    if (list && (matches(one, ITEM) || piecesOf(one).some(({ isChoice }) => isChoice))) return [one, list];
  }
  return null;
}
