// The DOM of a replica as a tree, with the attributes that the page had and not those of the replica.
import type { Child as Part, NodeRecord } from "../../../runtime/injected/travel/format";
import { add, type Child, h, reveal } from "./dom";
import type { Past } from "./history";
import { outline, type Replica, type Spot } from "./replica";

const LONGEST_SHOWN = 300;
const MOST_CHILDREN = 500;
const INSPECTED = "#2a8cff";

const cut = (text: string): string => (text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN)}…` : text);

function openingTag([, tag, attributes, , state]: NodeRecord): Child[] {
  if (tag.startsWith("#")) return [h("span.comment", {}, tag === "#shadow" ? "#shadow-root" : tag)];
  const pairs = attributes.flatMap((name, at) => (at % 2 === 0 ? [" ", h("span.number", {}, name), "=", h("span.string", {}, `"${cut(attributes[at + 1] ?? "")}"`)] : []));
  const live = [state?.value !== undefined && `value ${JSON.stringify(cut(state.value))}`, state?.isOn && (tag === "option" ? "selected" : "checked")];
  return [h("span.word", {}, `<${tag}`), ...pairs, h("span.word", {}, ">"), ...live.map((fact) => fact && h("span.tag", {}, fact))];
}

/** The tree is open down to the element `chosen`. */
export function inspectorView(replica: Replica, chosen: Spot | undefined): HTMLElement {
  const open = new Set<Node>();
  const wanted = chosen && replica.elementAt(chosen);
  const above = (node: Node): Node | null | undefined => node.parentNode ?? (node as Partial<ShadowRoot>).host ?? (node as Partial<Document>).defaultView?.frameElement;
  for (let node: Node | null | undefined = wanted; node; node = above(node)) open.add(node);
  let undo = (): void => undefined;

  const partsOf = (past: Past, [, , , children, state = {}]: NodeRecord): [Past, Part][] => {
    const inside = state.frame === undefined ? undefined : replica.inside(state);
    if (inside) return [[inside, 1]];
    const parts = [...(state.shadow === undefined ? [] : [state.shadow]), ...children];
    return parts.filter((part) => typeof part === "number" || part.trim() !== "").map((part) => [past, part]);
  };

  const listOf = (parts: [Past, Part][]): HTMLElement => {
    const isOnPath = ([past, part]: [Past, Part]): boolean => open.has(replica.elementAt({ document: past.view.document, id: Number(part) }) ?? document);
    const shown = parts.filter((part, at) => at < MOST_CHILDREN || isOnPath(part));
    const rest = parts.length > shown.length && h("li.quiet", {}, `${parts.length - shown.length} more; click one in the page to see it`);
    return add(h("ul"), [...shown.map(([past, part]) => itemOf(past, part)), rest]);
  };

  const itemOf = (past: Past, part: Part): HTMLElement | undefined => {
    if (typeof part === "string") return h("li", {}, h("div", {}, cut(part.trim())));
    const record = past.nodes.get(part);
    if (!record) return undefined;
    const element = replica.elementAt({ document: past.view.document, id: part });
    const parts = partsOf(past, record);
    const isLeaf = parts.every(([, one]) => typeof one === "string");
    const text = isLeaf && cut(parts.map(([, one]) => one).join("").trim());
    const line = h(isLeaf ? "div" : "summary", { "aria-current": wanted && element === wanted ? "true" : undefined }, ...openingTag(record), text);
    line.addEventListener("pointerenter", () => (undo = element ? outline(element, INSPECTED) : () => undefined));
    line.addEventListener("pointerleave", () => undo());
    if (isLeaf) return h("li", {}, line);
    const details = h("details", {}, line) as HTMLDetailsElement;
    const unfold = (): void => {
      if (details.children.length === 1) details.append(listOf(parts));
    };
    line.addEventListener("click", unfold);
    details.open = element ? open.has(element) || /^(html|body)$/.test(record[1]) : record[1].startsWith("#");
    if (details.open) unfold();
    return h("li", {}, details);
  };

  const { top } = replica;
  const root = top?.nodes.get(1);
  const box = h("div.scroller.tree", { tabindex: "0", role: "region", "aria-label": "DOM" }, top && root && listOf(partsOf(top, root)));
  const current = box.querySelector<HTMLElement>("[aria-current]");
  if (current) queueMicrotask(() => reveal(current, box));
  return box;
}
