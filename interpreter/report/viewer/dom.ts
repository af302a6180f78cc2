// Builds elements. Strings only ever become text nodes and attribute values, so nothing in a report is markup.

export type Child = Node | string | false | undefined;
type Attributes = Record<string, string | undefined>;

/** `name` is a tag with any classes, as in "span.time". */
export function h(name: string, attributes: Attributes = {}, ...children: Child[]): HTMLElement {
  const [tag = "div", ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) if (value !== undefined) element.setAttribute(key, value);
  return add(element, children);
}

/** Takes a list of any length, which a call's arguments cannot. */
export function add(element: HTMLElement, children: Child[]): HTMLElement {
  for (const child of children) if (child) element.append(child);
  return element;
}

export function button(name: string, attributes: Attributes, press: () => void, ...children: Child[]): HTMLElement {
  const element = h(name, { type: "button", ...attributes }, ...children);
  element.addEventListener("click", press);
  return element;
}

/** Scrolls `box` alone, and only if `item` is out of its sight. */
export function reveal(item: HTMLElement, box: HTMLElement): void {
  const inner = item.getBoundingClientRect();
  const outer = box.getBoundingClientRect();
  if (inner.top < outer.top + 36 || inner.bottom > outer.bottom - 36) box.scrollTop += inner.top - outer.top - outer.height / 2;
}

export interface Chooser {
  choose(index: number): void;
  /** Moves the choice by so many items. */
  move(by: number): void;
}

/** Makes the items one tab stop, in which the arrow keys, Home, End and a click choose. */
export function chooser(items: HTMLElement[], axis: "x" | "y", onChoice: (index: number, item: HTMLElement) => void): Chooser {
  const [back, forth] = axis === "x" ? ["ArrowLeft", "ArrowRight"] : ["ArrowUp", "ArrowDown"];
  let chosen = -1;
  const mark = (item: HTMLElement | undefined, isChosen: boolean): void => {
    item?.setAttribute("aria-selected", String(isChosen));
    item?.setAttribute("tabindex", isChosen ? "0" : "-1");
  };
  const choose = (wanted: number): void => {
    const index = Math.max(0, Math.min(items.length - 1, wanted));
    const item = items[index];
    if (!item || index === chosen) return;
    mark(items[chosen], false);
    mark(item, true);
    chosen = index;
    onChoice(index, item);
  };
  const go = (index: number): void => {
    choose(index);
    items[chosen]?.focus();
  };
  items.forEach((item, index) => {
    mark(item, false);
    item.addEventListener("click", () => choose(index));
    item.addEventListener("keydown", (event) => {
      const target = { [back]: index - 1, [forth]: index + 1, Home: 0, End: items.length - 1 }[event.key];
      if (target === undefined || event.altKey) return;
      event.preventDefault();
      go(target);
    });
  });
  return { choose, move: (by) => go(chosen + by) };
}

export interface Tab {
  label: Child[];
  content: () => HTMLElement;
}

export function tabs(name: string, all: Tab[], first: number): { element: HTMLElement; choose: Chooser["choose"] } {
  const panel = h("div", { role: "tabpanel" });
  const heads = all.map(({ label }, index) => h("button", { role: "tab", id: `${name}-${index}` }, ...label));
  const choice = chooser(heads, "x", (index, head) => {
    panel.setAttribute("aria-labelledby", head.id);
    panel.replaceChildren(all[index]?.content() ?? "");
  });
  choice.choose(first);
  const element = h(`div.tabs.${name.toLowerCase()}`, {}, h("div", { role: "tablist", "aria-label": name }, ...heads), panel);
  return { element, choose: (index) => choice.choose(index) };
}

/** A screenshot that opens at full size. */
export function picture(url: string | undefined, caption: string): HTMLElement | undefined {
  if (!url || !/^data:image\/(png|jpeg|webp);base64,/.test(url)) return undefined;
  const image = (): HTMLElement => h("img", { src: url, alt: caption });
  const enlarge = (): void => {
    const dialog = h("dialog.enlarged", { "aria-label": caption }, image()) as HTMLDialogElement;
    dialog.addEventListener("click", () => dialog.close());
    dialog.addEventListener("close", () => dialog.remove());
    document.body.appendChild(dialog).showModal();
  };
  return h("figure", {}, button("button", { title: "Enlarge" }, enlarge, image()), h("figcaption", {}, caption));
}
