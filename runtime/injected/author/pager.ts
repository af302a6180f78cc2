// Signs of a list that does not fit one page.

/**
 * Whether the document shows a sign that a list goes on elsewhere: a pager, or a count of rows that are not drawn.
 * It uses nothing from outside itself, so that generated programs can take it as it is.
 */
export function hasMorePages(root: Document | Element): boolean {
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
    return numbers.includes(1) && (numbers.includes(number - 1) || numbers.includes(number + 1));
  };
  const isMarked = (control: Element): boolean => {
    const marks = ["rel", "class", "id", "aria-label", "title", "data-testid"].map((name) => control.getAttribute(name) ?? "");
    const onward = /(^|[^a-z])(next|prev(ious)?|(load|show).?more)($|[^a-z])/i;
    return marks.some((mark) => onward.test(mark)) || (textOf(control).length < 20 && onward.test(textOf(control))) || /^[›»→❯▶>]{1,2}$/.test(textOf(control));
  };
  const leadsToPage = (control: Element): boolean => {
    if (!(control instanceof HTMLAnchorElement) || control.pathname !== location.pathname) return false;
    const [there, here] = [new URLSearchParams(control.search), new URLSearchParams(location.search)];
    return ["p", "page", "offset", "start", "cursor", "after"].some((name) => !["", "0", "1", here.get(name)].includes(there.get(name) ?? ""));
  };
  const isIconOfPager = (control: Element): boolean =>
    !/[\p{L}\p{N}]/u.test(textOf(control)) && control.closest("[class*=pagina i], [class*=pager i]") !== null && !control.matches("[aria-haspopup], [aria-expanded]");

  const hasWayOn = all("a[href], button, [role=button], [role=link]").some(
    (control) =>
      (isNumbered(control) || isMarked(control) || leadsToPage(control) || isIconOfPager(control)) &&
      control.getClientRects().length > 0 &&
      !isOff(control) &&
      !isElsewhere(control),
  );
  const hasUndrawnRows = all("[aria-rowcount]").some((grid) => Number(grid.getAttribute("aria-rowcount")) > all("tr, [role=row]", grid).length);
  return hasWayOn || hasUndrawnRows;
}
