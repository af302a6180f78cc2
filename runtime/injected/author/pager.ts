// Signs of a list that does not fit one page. Each function uses nothing from outside itself, so that generated programs can take it as it is.

/**
 * `hasPager` is true for a pager, or a count of rows that are not drawn. A plain button may lead on too, and a sentence may say
 * that the list was cut short, in any language. So `controls` has the names of those that stand just before or after a list.
 */
export function signsOfMore(root: Document | Element): { hasPager: boolean; controls: string[] } {
  const all = (selector: string, within: ParentNode = root): Element[] => Array.from(within.querySelectorAll(selector));
  const textOf = (element: Element): string => element.textContent.trim();
  const isOff = (element: Element): boolean =>
    element.closest(":disabled, [aria-disabled=true], [class*=disabled i], [aria-current=page], [inert]") !== null;
  const isElsewhere = (element: Element): boolean =>
    element.closest("td, th, [role=gridcell], [aria-roledescription=carousel], [class*=carousel i], [class*=calendar i], [class*=picker i]") !== null;

  const isNumbered = (control: Element): boolean => {
    const number = /^\d{1,4}$/.test(textOf(control)) ? Number(textOf(control)) : NaN;
    const group = control.closest("li")?.parentElement ?? control.parentElement;
    const numbers = number > 0 && group ? all("*", group).map((one) => Number(textOf(one) || NaN)) : [];
    if (number === 2 && numbers.filter((one) => one > 0).length === 1 && control.closest("li, article") === null) return true;
    return numbers.includes(1) && (numbers.includes(number - 1) || numbers.includes(number + 1));
  };
  const isMarked = (control: Element): boolean => {
    const marks = ["rel", "class", "id", "aria-label", "title", "data-testid"].map((name) => control.getAttribute(name) ?? "");
    const onward = /(^|[^a-z])(next|prev(ious)?|(load|show).?more)($|[^a-z])/i;
    const words = /^\P{L}*(next( page)?|older|((load|show|see) )?more|weiter|nächste( seite)?|mehr (laden|anzeigen)|(page )?suivante?|(voir|afficher|charger) plus|(página )?siguiente|(cargar|ver|mostrar) más|próxim[ao]|successiva|avanti|volgende|nästa|następna|další|далее|次へ|次のページ|もっと見る|下一页|下一頁|加载更多|다음|더보기)\P{L}*$/iu;
    return marks.some((mark) => onward.test(mark)) || words.test(textOf(control)) || /^[›»→❯▶>]{1,2}$/.test(textOf(control));
  };
  const leadsToPage = (control: Element): boolean => {
    if (!(control instanceof HTMLAnchorElement) || control.pathname !== location.pathname) return false;
    const [there, here] = [new URLSearchParams(control.search), new URLSearchParams(location.search)];
    return ["p", "page", "offset", "start", "cursor", "after"].some((name) => !["", "0", "1", here.get(name)].includes(there.get(name) ?? ""));
  };
  // A filter has a link for each of its numbers, and a pager with no numbers has only the one.
  const countsOn = (control: Element): boolean => {
    if (!(control instanceof HTMLAnchorElement) || control.pathname !== location.pathname) return false;
    const here = new URLSearchParams(location.search);
    return Array.from(new URLSearchParams(control.search)).some(
      ([name, value]) =>
        Number(value) === Number(here.get(name) ?? 1) + 1 &&
        all("a[href]").every((one) => [null, value, here.get(name)].includes(new URLSearchParams((one as HTMLAnchorElement).search).get(name))),
    );
  };
  const isIconOfPager = (control: Element): boolean =>
    !/[\p{L}\p{N}]/u.test(textOf(control)) && control.closest("[class*=pagina i], [class*=pager i]") !== null && !control.matches("[aria-haspopup], [aria-expanded]");

  const hasWayOn = all("a[href], button, [role=button], [role=link]").some(
    (control) =>
      (isNumbered(control) || isMarked(control) || leadsToPage(control) || countsOn(control) || isIconOfPager(control)) &&
      control.getClientRects().length > 0 &&
      !isOff(control) &&
      !isElsewhere(control),
  );
  const hasUndrawnRows = all("[aria-rowcount]").some((grid) => Number(grid.getAttribute("aria-rowcount")) > all("tr, [role=row]", grid).length);
  // "Page 1 of 3" and "Seite 1 von 3".
  const isCounter = (element: Element): boolean => {
    const counted = element.childElementCount === 0 ? /^\p{L}+ 1 (?:\p{L}+|\/) (\d+)$/u.exec(textOf(element)) : null;
    return Number(counted?.[1]) > 1 && element.getClientRects().length > 0 && element.closest("td, th, li, article, h1, h2, h3") === null;
  };

  const kindOf = (one: Element): string => (one.matches("tbody > tr, li, article, [role=row], [role=listitem]") ? one.localName : `${one.localName}.${one.classList[0] ?? ""}`);
  const itemsOf = (list: Element): Element[] => {
    const children = Array.from(list.children);
    const kind = children[0] ? kindOf(children[children.length > 2 ? 1 : 0] ?? children[0]) : "";
    const items = children.filter((one) => kindOf(one) === kind && one.getClientRects().length > 0);
    const isForm = items.some((one) => one.querySelector("label ~ input:not([type=checkbox]), label > input:not([type=checkbox])"));
    return items.length >= (kind.includes(".") ? 3 : 2) && !isForm && !/^(script|br|t[dh]|option)\./.test(kind) ? items : [];
  };
  const ASIDE = "nav, aside, header, footer, td, th, svg, [role=navigation], [role=menu], [role=tablist], [role=toolbar]";
  const lists = all(":has(> :nth-child(2))").flatMap((list) => {
    const items = list.closest(ASIDE) ? [] : itemsOf(list);
    const last = items.at(-1);
    if (!last) return [];
    const whole = list.closest("table, [role=table], [role=grid]") ?? list;
    const size = items.filter((one) => !one.matches(":has(th, [role=columnheader]):not(:has(td, [role=cell], [role=gridcell]))")).length;
    return [{ items, last, size, bottom: last.getBoundingClientRect().bottom, box: whole.getBoundingClientRect() }];
  });
  const staysHere = (control: Element): boolean =>
    !(control instanceof HTMLAnchorElement) || control.protocol === "javascript:" || control.href === "" ||
    control.pathname.replace(/([/_-][^/]*\d+[^/]*|\/page)*\/?$/, "") === location.pathname.replace(/([/_-][^/]*\d+[^/]*|\/page)*\/?$/, "");
  const listsBeside = (element: Element, above: number): typeof lists => {
    const { top, bottom, left, right } = element.getBoundingClientRect();
    return lists.filter(
      (list) =>
        ((top >= list.bottom - 1 && top < list.bottom + 120) || (bottom <= list.box.top + 1 && bottom > list.box.top - above)) &&
        left < list.box.right && right > list.box.left && !list.last.contains(element),
    );
  };
  // A form's own button is about its fields: those of a filter, which may look like a list, or of a search above one.
  const bordersList = (control: Element): boolean => {
    const form = control.matches("button:not([type=button]), [type=submit]") ? control.closest("form:has(select, input:not([type=hidden], [type=submit]))") : null;
    const isFields = ({ items }: (typeof lists)[number]): boolean => items.every((one) => form?.contains(one) && one.matches("div:has(select)"));
    return listsBeside(control, form || control.matches("a[href]:not([href^='#'])") ? 0 : 60).some((list) => !isFields(list));
  };
  const isPageChooser = (select: Element): boolean => {
    const numbers = all("option", select).map((one) => Number(/\d+/.exec(textOf(one))?.[0]));
    return numbers.length > 1 && numbers.every((number, at) => number === at + 1) && !isElsewhere(select) && listsBeside(select, 60).length > 0;
  };
  const notices = all("p, span, div, small, caption").filter(
    (one) => one.childElementCount < 4 && /^\D{0,80}\d.{0,80}$/s.test(textOf(one)) && !one.querySelector("p, div, li, tr") && !one.closest("td, th, li, article") && one.getClientRects().length > 0,
  );
  const figuresIn = (text: string): string => text.replace(/(?<=\d)[,.\u00a0\u202f](?=\d{3})/g, "").replace(/\s+/g, " ");
  // "5 of 20" and "1–5 von 20", by a list of five.
  const countsPart = (notice: Element): boolean => {
    const undated = figuresIn(textOf(notice).replace(/\d+(?: (?!von|van|sur)\p{L}{3,} (?:19|20)\d\d\b|\/\d+\/\d+)/gu, ""));
    const [, from = "1", to, total] = /(?:(\d+) ?(?:[-–]|\p{L}+) ?)?(\d+) ?(?:\p{L}+|\/) ?(\d+)/u.exec(undated) ?? [];
    return Number(to) < Number(total) && listsBeside(notice, 200).some(({ size }) => size === Number(to) - Number(from) + 1);
  };
  // "Only the first 50 are shown", by a list of 50. Lists are cut at round numbers.
  const mayCutShort = (notice: Element): boolean => {
    const text = figuresIn(textOf(notice));
    const isSentence = text.split(" ").length > 3 || /[\u3040-\u9fff]{6}/.test(text);
    return isSentence && listsBeside(notice, 200).some(({ size }) => size % 5 === 0 && text.match(/\d+/g)?.join() === String(size));
  };
  const nameOf = (control: Element): string =>
    (textOf(control) || (control.getAttribute("aria-label") ?? control.getAttribute("title") ?? control.getAttribute("value") ?? "")).replace(/\s+/g, " ").replace(/\d+/g, "#");
  const controls = all("a, button, input[type=submit], input[type=button], [role=button], [role=link], [onclick]").filter(
    (one) => one.getClientRects().length > 0 && !isOff(one) && !isElsewhere(one) && !one.closest("aside, body > footer") && staysHere(one) && bordersList(one),
  );
  const hasCount = hasUndrawnRows || all("p, span, div, small").some(isCounter) || notices.some(countsPart);
  return {
    hasPager: hasWayOn || hasCount || all("select").some(isPageChooser),
    controls: [...new Set([...controls, ...notices.filter(mayCutShort)].map(nameOf))],
  };
}

/**
 * Scrolls all that scrolls to its end, or back to the `tops` that an earlier call gave. A list that loads or draws
 * its rows as it is scrolled gives the two calls another `digest`.
 */
export function scrollLists(root: Document | Element, tops: number[] | null): { tops: number[]; digest: number } {
  const scrollers = Array.from(new Set([document.scrollingElement ?? document.body, ...root.querySelectorAll("body, body *:not(textarea, select)")])).filter(
    (one) => one.scrollHeight > one.clientHeight + 1 && (one === document.scrollingElement || /auto|scroll/.test(getComputedStyle(one).overflowY)),
  );
  const text = scrollers.length > 0 ? document.body.textContent : "";
  let digest = 0;
  for (let at = 0; at < text.length; at++) digest = (Math.imul(digest, 31) + text.charCodeAt(at)) | 0;
  const before = scrollers.map((one) => one.scrollTop);
  scrollers.forEach((one, at) => {
    one.scrollTo({ top: tops ? (tops[at] ?? 0) : one.scrollHeight, behavior: "instant" });
  });
  return { tops: before, digest };
}
