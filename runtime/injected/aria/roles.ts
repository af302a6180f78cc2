// The ARIA role of an element, as Chromium computes it, under the names of ARIA 1.2.
import { attribute, closest, matches, parentOf, tagOf } from "../dom";

const ROLES =
  " alert alertdialog application article banner blockquote button caption cell checkbox code columnheader combobox" +
  " complementary contentinfo definition deletion dialog directory document emphasis feed figure form generic grid" +
  " gridcell group heading img insertion link list listbox listitem log main mark marquee math menu menubar menuitem" +
  " menuitemcheckbox menuitemradio meter navigation none note option paragraph progressbar radio radiogroup region" +
  " row rowgroup rowheader scrollbar search searchbox separator slider spinbutton status strong subscript" +
  " superscript switch tab table tablist tabpanel term textbox time timer toolbar tooltip tree treegrid treeitem ";

type Table = Partial<Record<string, string>>;

const SYNONYMS: Table = { presentation: "none", image: "img", directory: "list" };

// Tags whose role needs no second look.
const BY_TAG: Table = {
  address: "group", article: "article", blockquote: "blockquote", button: "button", caption: "caption", code: "code",
  datalist: "listbox", dd: "definition", del: "deletion", details: "group", dfn: "term", dialog: "dialog", dt: "term",
  em: "emphasis", fieldset: "group", figure: "figure", form: "form", h1: "heading", h2: "heading", h3: "heading",
  h4: "heading", h5: "heading", h6: "heading", hgroup: "group", hr: "separator", ins: "insertion", main: "main",
  mark: "mark", math: "math", menu: "list", meter: "meter", nav: "navigation", ol: "list", optgroup: "group",
  option: "option", output: "status", p: "paragraph", progress: "progressbar", s: "deletion", search: "search",
  strong: "strong", sub: "subscript", sup: "superscript", svg: "img", table: "table", textarea: "textbox",
  time: "time", ul: "list",
}; // prettier-ignore

// ARIA has no role for a date, colour or password field. They are filled like a textbox, so that is what they are here.
const BY_INPUT_TYPE: Table = {
  button: "button", checkbox: "checkbox", file: "button", image: "button", number: "spinbutton", radio: "radio",
  range: "slider", reset: "button", search: "searchbox", submit: "button",
}; // prettier-ignore

// The other tags that may have each role.
const MAY_HAVE: Table = {
  banner: "header", button: "input,summary", cell: "td", checkbox: "input", columnheader: "th",
  combobox: "input,select", complementary: "aside", contentinfo: "footer", gridcell: "td", img: "img", link: "a,area",
  listbox: "select", listitem: "li", none: "*", radio: "input", region: "section", row: "tr",
  rowgroup: "thead,tbody,tfoot", rowheader: "th", searchbox: "input", slider: "input", spinbutton: "input",
  textbox: "input",
}; // prettier-ignore

const NAMED = "[aria-label]:not([aria-label='']),[aria-labelledby],[title]:not([title=''])";
const SECTIONING = "article,aside,nav,section,[role=article],[role=complementary],[role=navigation]";

// `role="none"` is ignored on what can take the focus or carries a global ARIA attribute.
const ALWAYS_EXPOSED =
  ":is(a[href],area[href],button,input,select,textarea,summary,[tabindex],[contenteditable]):not(:disabled)," +
  "[aria-label],[aria-labelledby],[aria-describedby],[aria-description],[aria-controls],[aria-owns],[aria-live]," +
  "[aria-current],[aria-details],[aria-keyshortcuts],[aria-roledescription]";

/** Looks `key` up without meeting Object.prototype: pages choose the keys. */
function lookUp(table: Table, key: string): string | undefined {
  return Object.hasOwn(table, key) ? table[key] : undefined;
}

/** Whether `role` is among the space-separated `roles`. */
export function isOneOf(role: string | null, roles: string): boolean {
  return role !== null && ` ${roles} `.includes(` ${role} `);
}

function explicitRole(element: Element): string | null {
  const written = attribute(element, "role");
  if (!written) return null;
  for (const word of written.toLowerCase().split(/\s+/)) {
    const role = lookUp(SYNONYMS, word) ?? word;
    if (!ROLES.includes(` ${role} `)) continue;
    if (role === "region" && !matches(element, NAMED)) continue;
    return role === "none" && matches(element, ALWAYS_EXPOSED) ? null : role;
  }
  return null;
}

function isInside(element: Element, selector: string): boolean {
  return closest(parentOf(element), (ancestor) => matches(ancestor, selector)) !== null;
}

function inputRole(input: HTMLInputElement): string | null {
  if (input.type === "hidden") return null;
  const role = BY_INPUT_TYPE[input.type] ?? "textbox";
  return isOneOf(role, "textbox searchbox spinbutton") && input.list ? "combobox" : role;
}

function headerRole(cell: Element): string {
  const scope = attribute(cell, "scope")?.toLowerCase();
  if (scope?.startsWith("row")) return "rowheader";
  if (scope?.startsWith("col")) return "columnheader";
  const row = parentOf(cell);
  const beside = [cell.previousElementSibling, cell.nextElementSibling, row?.firstElementChild, row?.lastElementChild];
  return beside.some((other) => other && tagOf(other) === "td" && other.hasChildNodes()) ? "rowheader" : "columnheader";
}

function tablePartRole(part: Element, tag: string): string {
  const table = closest(part, (ancestor) => tagOf(ancestor) === "table");
  const tableRole = table && explicitRole(table);
  if (tableRole === "none") return "none";
  if (tag === "td") return isOneOf(tableRole, "grid treegrid") ? "gridcell" : "cell";
  return tag === "th" ? headerRole(part) : tag === "tr" ? "row" : "rowgroup";
}

function implicitRole(element: Element): string | null {
  const tag = tagOf(element);
  switch (tag) {
    case "a":
    case "area":
      return matches(element, ":any-link") ? "link" : null;
    case "input":
      return element instanceof HTMLInputElement ? inputRole(element) : null;
    case "select":
      return element instanceof HTMLSelectElement && (element.size || (element.multiple ? 4 : 1)) > 1 ? "listbox" : "combobox";
    case "summary": {
      const details = parentOf(element);
      return details && tagOf(details) === "details" ? "button" : null;
    }
    case "img":
      return attribute(element, "alt") === "" && !matches(element, `${NAMED},${ALWAYS_EXPOSED}`) ? "none" : "img";
    case "section":
      return matches(element, NAMED) ? "region" : null;
    case "aside":
      return matches(element, NAMED) || !isInside(element, SECTIONING) ? "complementary" : null;
    case "header":
    case "footer":
      if (isInside(element, `${SECTIONING},main,[role=main]`)) return null;
      return tag === "header" ? "banner" : "contentinfo";
    case "li": {
      const list = parentOf(element);
      return list && matches(list, "ul,ol,menu") && explicitRole(list) === "none" ? "none" : "listitem";
    }
    case "td":
    case "th":
    case "tr":
    case "thead":
    case "tbody":
    case "tfoot":
      return tablePartRole(element, tag);
    default:
      return lookUp(BY_TAG, tag) ?? null;
  }
}

/** `null` for a generic element such as a `div`, and "none" for one that is marked as presentation. */
export function roleOf(element: Element): string | null {
  return explicitRole(element) ?? implicitRole(element);
}

/** A CSS selector that matches every element with `role`, and some others. */
export function selectorForRole(role: string): string {
  const tags = Object.keys(BY_TAG).filter((tag) => BY_TAG[tag] === role);
  return [...tags, lookUp(MAY_HAVE, role) ?? [], "[role]"].flat().join(",");
}
