// Scrolling that a script asks for.
import { nextFrame, runsCallbacks } from "../activity";
import { boxOf, closest, isFrame, isVisible } from "../dom";
import { type Point } from "./geometry";
import { isAnimated, moving } from "./motion";
import { scrollIntoView } from "./reach";
import { keepTrying, type Request } from "../request";
import { byCss } from "../locate/search";
import { theOne } from "../locate/target";

function scrolls(element: Element): boolean {
  return /auto|scroll/.test(getComputedStyle(element).overflowY) && element.scrollHeight > element.clientHeight + 1;
}

function largestPanel(scope: Element | Document): Element | undefined {
  const area = (panel: Element): number => panel.clientWidth * panel.clientHeight;
  return byCss([scope], "*")
    .filter((one) => one.scrollHeight > one.clientHeight && scrolls(one) && isVisible(one))
    .sort((a, b) => area(b) - area(a))[0];
}

/** What a wheel would move. In many applications the page itself is fixed, and one panel scrolls. */
function panelFor(target: Element | null): Element {
  const page = document.scrollingElement ?? document.documentElement;
  const isPage = (one: Element): boolean => one === document.documentElement || one === page;
  if (!target || isPage(target) || target === document.body) {
    return page.scrollHeight > innerHeight + 1 ? page : (largestPanel(document) ?? page);
  }
  if (scrolls(target)) return target;
  return largestPanel(target) ?? closest(target, (one) => !isPage(one) && scrolls(one)) ?? page;
}

// The page hears of a scroll at the next frame.
async function afterScroll(): Promise<null> {
  if (runsCallbacks()) await nextFrame();
  return null;
}

interface ScrollRequest extends Partial<Request> {
  screens?: number;
  /** In place of a screenful. */
  pixels?: number | null;
  percent?: number;
}

/** Gives "frame" if the target is one, for the runtime to ask again inside it. */
export async function scrollPanel(request: ScrollRequest): Promise<"frame" | null> {
  const target = request.locator ? await keepTrying(request as Request, () => theOne(request as Request)) : null;
  if (target && isFrame(target)) return "frame";
  const panel = panelFor(target);
  const { screens = 0, percent } = request;
  const top = percent === undefined ? panel.scrollTop + screens * (request.pixels ?? panel.clientHeight) : ((panel.scrollHeight - panel.clientHeight) * percent) / 100;
  Element.prototype.scrollTo.call<Element, [ScrollToOptions], unknown>(panel, { top, behavior: "instant" });
  return afterScroll();
}

/** Gives the corners of the target as it then lies in the viewport. */
export async function reveal(request: Request & { block: ScrollLogicalPosition }): Promise<[Point, Point]> {
  const element = await keepTrying(request, () => {
    const found = theOne(request);
    if (isAnimated(found)) throw moving(request.subject);
    return found;
  });
  scrollIntoView(element, request.block);
  await afterScroll();
  const { left, top, right, bottom } = boxOf(element);
  return [
    { x: left, y: top },
    { x: right, y: bottom },
  ];
}
