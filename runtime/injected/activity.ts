// What the page is doing: whether it has changed, is about to, or has gone quiet.
import { closest, contains, parentOf, tagOf } from "./dom";
import { noteReveal, watchForReveals } from "./secrets/revealed";

declare const scheduler: { postTask(task: () => void, options: { priority: string }): Promise<void> };

const watched = new WeakSet<Node>();
const restyles = new WeakMap<Node, number>();
const waiters = new Set<() => void>();
let observer: MutationObserver | undefined;
let changes = 0;
let lastChange = 0;
let lastUnpromptedChange = -Infinity;
let inputUnderWay = false;
let isScrolling = false;
/** Since the last input. Before the first, all of the page is new. */
let news: { added: WeakSet<Node>; changed: WeakSet<Node> } | undefined;
/** Since the last step began: whether the page has changed at all, and whether it did so in direct answer. */
const answer = { hasCome: false, wasDirect: false, address: "" };

// Timer and frame ids come from counters that the page shares with us, so a gap between two of ours shows
// that the page has scheduled something.
const lastIds = { timer: 0, frame: 0 };
let scheduled = false;
let everScheduled = false;

function noteId(kind: keyof typeof lastIds, id: number): number {
  if (id !== lastIds[kind] + 1) scheduled = everScheduled = true;
  lastIds[kind] = id;
  return id;
}

function noteChange(): void {
  changes++;
  lastChange = performance.now();
  if (!inputUnderWay) lastUnpromptedChange = lastChange;
  for (const wake of waiters) wake();
}

function noteRecords(records: MutationRecord[]): void {
  if (records.length === 0) return;
  noteChange();
  for (const record of records) {
    if (record.attributeName === "style") restyles.set(record.target, lastChange);
    else if (record.type === "childList") noteReveal(record);
    noteNews(record);
  }
}

/** The pressed control and its like may change their looks, which says nothing of what the press is for. */
function isLookOfControl({ type, target }: MutationRecord): boolean {
  const control = document.activeElement;
  if (type !== "attributes" || !control || control === document.body || !(target instanceof Element)) return false;
  return contains(control, target) || (parentOf(target) === parentOf(control) && tagOf(target) === tagOf(control));
}

function noteNews(record: MutationRecord): void {
  if (!news) return;
  const { type, target, addedNodes } = record;
  if (!(inputUnderWay ? answer.wasDirect : answer.hasCome) && !isLookOfControl(record)) {
    answer.hasCome = true;
    answer.wasDirect ||= inputUnderWay;
  }
  if (type !== "childList") news.changed.add(target instanceof Text ? (target.parentNode ?? target) : target);
  for (const node of addedNodes) {
    if (node instanceof Text) news.changed.add(target);
    else news.added.add(node);
  }
}

function address(): string {
  return `${location.href} ${document.title}`;
}

export function noteStep(isFirst: boolean): void {
  version();
  news = { added: new WeakSet(), changed: new WeakSet() };
  if (isFirst) Object.assign(answer, { hasCome: false, wasDirect: false, address: address() });
}

/** How the page has answered the last step so far. Before the first, all of it is new. */
export function answerToStep(): { hasCome: boolean; wasDirect: boolean; hasMoved: boolean } {
  version();
  return { hasCome: answer.hasCome || !news, wasDirect: answer.wasDirect, hasMoved: answer.address !== address() };
}

/** Whether it, or something around it, came or changed after the last input. With `mustBeAdded`, a change is not enough. */
export function isNewSinceInput(element: Element, mustBeAdded: boolean): boolean {
  version();
  if (!news) return !mustBeAdded;
  const { added, changed } = news;
  const isWholePage = (one: Element): boolean => one === document.body || one === document.documentElement;
  return closest(element, (one) => added.has(one) || (!mustBeAdded && changed.has(one) && !isWholePage(one))) !== null;
}

/** When a script last set the element's inline style, as one that animates it does. */
export function restyledAt(element: Element): number {
  return restyles.get(element) ?? -Infinity;
}

/** Changes in `root` count from now on. */
export function watch(root: Document | ShadowRoot): void {
  if (watched.has(root)) return;
  watched.add(root);
  observer ??= new MutationObserver(noteRecords);
  observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  watchForReveals(root, { childList: false });
  if (root !== document) return;
  const [load] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  lastChange = load?.domContentLoadedEventEnd ?? performance.now();
  addEventListener("input", noteChange, true);
  // Only a smooth scroll leaves time between the two.
  addEventListener("scroll", () => (isScrolling = true), true);
  addEventListener("scrollend", () => (isScrolling = false), true);
}

/** A number that grows whenever the page changes. */
export function version(): number {
  noteRecords(observer?.takeRecords() ?? []);
  return changes;
}

/** While input is under way, changes are the page's answer to it, and no sign of an animation. */
export function setInputUnderWay(underWay: boolean): void {
  version();
  if (inputUnderWay) lastChange = performance.now();
  inputUnderWay = underWay;
}

/** Milliseconds since the last change or input. */
export function quietFor(): number {
  version();
  return performance.now() - lastChange;
}

/** Whether the page has set a timer or asked for a frame since `isCalm` last looked. */
export function hasScheduled(): boolean {
  const nothing = (): void => undefined;
  clearTimeout(noteId("timer", setTimeout(nothing)));
  cancelAnimationFrame(noteId("frame", requestAnimationFrame(nothing)));
  return scheduled;
}

export function hasEverScheduled(): boolean {
  hasScheduled();
  return everScheduled;
}

/** Whether nothing can be moving, so that there is no need to watch for a few frames. */
export function isCalm(): boolean {
  version();
  const stirred = hasScheduled() || isScrolling;
  scheduled = isScrolling = false;
  return (
    !stirred &&
    performance.now() - lastUnpromptedChange > 100 &&
    !document.getAnimations().some(({ playState }) => playState === "running")
  );
}

/** A sandbox without `allow-scripts` silences our timers and listeners too. */
export function runsCallbacks(): boolean {
  let heard = false;
  const target = new EventTarget();
  target.addEventListener("test", () => (heard = true));
  target.dispatchEvent(new Event("test"));
  return heard;
}

function later(callback: () => void, ms: number): number {
  return noteId("timer", setTimeout(callback, ms));
}

export function delay(ms: number): Promise<void> {
  return new Promise((resolve) => later(resolve, ms));
}

/** Ahead of rendering, and unlike a timer, never held back. */
export function nextTask(): Promise<void> {
  return scheduler.postTask(() => undefined, { priority: "user-blocking" });
}

/** Once the page has no other task waiting, or has been too busy to say so. */
export function idle(): Promise<void> {
  return Promise.race([scheduler.postTask(() => undefined, { priority: "background" }), delay(100)]);
}

export function nextChange(atMostMs: number): Promise<void> {
  return new Promise((resolve) => {
    const wake = (): void => {
      waiters.delete(wake);
      clearTimeout(timer);
      resolve();
    };
    const timer = later(wake, atMostMs);
    waiters.add(wake);
  });
}

/** Gives up after a while, since a frame that is out of sight is not drawn. */
export function nextFrame(): Promise<void> {
  return new Promise((resolve) => {
    const timer = later(resolve, 250);
    const drawn = (): void => {
      clearTimeout(timer);
      resolve();
    };
    noteId("frame", requestAnimationFrame(drawn));
  });
}
