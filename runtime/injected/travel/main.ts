// The recorder of time travel. It runs in each document of a test that is recorded, beside the page script, and sends
// snapshots without being asked: at the marks of a step, and a moment after the page has changed.
import { runsCallbacks } from "../activity";
import { collapse, isConnected } from "../dom";
import { Changes, idOf } from "./changes";
import type { Mark, Snapshot } from "./format";

declare const scheduler: { postTask(task: () => void, options: { delay: number }): Promise<void> };

/** The binding. A message's first letter says what it is; see runtime/protocol/cdp/dom_recorder.cpp. */
declare const hagSnapshot: ((message: string) => void) | undefined;

const LEAST_PAUSE_MS = 100;
/** Snapshots that no step needs, and pixels, each get a tenth of the page's time. */
const REST_PER_WORK = 10;
const WHOLE_AFTER_CHARACTERS = 4_000_000;
const MOST_TARGETS = 50;
const LONGEST_NOTICE = 300;

const name = Math.random().toString(36).slice(2);
const frames = new Map<string, WeakRef<Element>>();
const frameNames = new WeakMap<Window, string>();
const changes = new Changes(schedule, nameFrame);
const isDeaf = !runsCallbacks();

const step = { targets: [] as Element[], marked: undefined as Element | undefined, isSettled: false, isTyping: false };
let hovered: Element | undefined;
let untilWhole = 0;
let lastMark: Mark | undefined;
let lastView = "";
let lastNodes = "";
let isScheduled = false;
let pauseMs = LEAST_PAUSE_MS;
let drawsFrom = 0;

function send(message: string): void {
  if (typeof hagSnapshot === "function") hagSnapshot(message);
}

function nameFrame(frame: HTMLIFrameElement): string {
  const inside = frame.contentWindow;
  let known = inside && frameNames.get(inside);
  if (!inside || known) return known ?? "";
  known = `${name}-${String(frames.size)}`;
  frameNames.set(inside, known);
  frames.set(known, new WeakRef(frame));
  send(`F${known}`);
  return known;
}

function noticesInView(): string[] {
  const texts = new Set<string>();
  for (const notice of changes.notices) {
    if (!notice.isConnected) changes.notices.delete(notice);
    else if (collapse(notice.textContent).length <= LONGEST_NOTICE && notice.checkVisibility({ checkVisibilityCSS: true })) texts.add(collapse(notice.innerText));
  }
  return [...texts].filter((text) => text !== "");
}

function focusedElement(): Element | null {
  let focused = document.activeElement;
  while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
  return focused;
}

function redraw(): void {
  const start = performance.now();
  if (start < drawsFrom) return;
  changes.redraw();
  const spent = performance.now() - start;
  drawsFrom = Math.max(drawsFrom, start - 500) + spent * REST_PER_WORK;
}

/** Sends what has changed. With no change, it sends only if `always`. */
function record(said: Pick<Snapshot, "mark" | "step" | "targets">, always: boolean): void {
  const start = performance.now();
  // Older snapshots can be dropped up to a whole one. A sandbox without scripts silences the observer.
  const isWhole = untilWhole <= 0 || isDeaf;
  if (isWhole) changes.restart();
  if (said.targets) for (const target of step.targets) changes.include(target);
  redraw();
  const nodes = JSON.stringify(changes.take());
  const focused = focusedElement();
  const view = JSON.stringify({
    document: name,
    url: location.href,
    base: document.baseURI,
    size: [innerWidth, innerHeight],
    isDark: matchMedia("(prefers-color-scheme: dark)").matches,
    isCut: changes.isCut || undefined,
    isQuirky: document.compatMode === "BackCompat" || undefined,
    hovered: hovered && idOf(hovered),
    focused: focused ? idOf(focused) : undefined,
    notices: noticesInView(),
  } satisfies Partial<Snapshot>);
  const isSame = nodes === "[]" || (isDeaf && nodes === lastNodes);
  if (always || !isSame || view !== lastView) {
    const isNew = isWhole && !isSame;
    lastMark = said.mark;
    send(`${isNew ? "W" : "C"}${JSON.stringify({ ...said, isWhole: isNew }).slice(0, -1)},${view.slice(1, -1)},"nodes":${isSame ? "[]" : nodes}}`);
    untilWhole = isWhole ? Math.max(WHOLE_AFTER_CHARACTERS, nodes.length) : untilWhole - nodes.length - view.length;
  }
  lastView = view;
  if (isDeaf) lastNodes = nodes;
  pauseMs = Math.max(LEAST_PAUSE_MS, Math.min(1000, (performance.now() - start) * REST_PER_WORK));
}

/** Whatever the page has done to its document, a step must not fail for it. */
function tryToRecord(said: Parameters<typeof record>[0], always: boolean): void {
  try {
    record(said, always);
  } catch {
    untilWhole = 0;
  }
}

/** Not with a timer, whose id the page and activity.ts would notice. */
function schedule(): void {
  if (isScheduled) return;
  isScheduled = true;
  const look = (): void => {
    isScheduled = false;
    // Half of a secret cannot be masked, so nothing is recorded between the keys of one step.
    if (!step.isTyping && document.readyState !== "loading") tryToRecord({}, false);
  };
  // A frame that has been removed refuses, and that must not show among the page's errors.
  scheduler.postTask(look, { delay: pauseMs }).catch(() => undefined);
}

function marked(mark: Mark): { mark: Mark; targets: number[] } {
  return { mark, targets: step.targets.map(idOf) };
}

function listen(): void {
  const passively = { capture: true, passive: true };
  addEventListener("scroll", changes.onScroll, passively);
  addEventListener("pageshow", onReturn, passively);
  addEventListener("keydown", onKey, passively);
  addEventListener("pointerover", onPointer, passively);
  for (const type of ["DOMContentLoaded", "load", "input", "toggle"]) document.addEventListener(type, schedule, passively);
}

/** From the cache of history, after another document. */
function onReturn({ persisted }: PageTransitionEvent): void {
  if (persisted) untilWhole = 0;
}

function onKey({ isTrusted }: Event): void {
  step.isTyping ||= isTrusted;
}

function onPointer(event: Event): void {
  const [target] = event.composedPath();
  if (event.isTrusted && target instanceof Element) hovered = target;
}

const travel = {
  aim(elements: Element[], isBeforeInput: boolean): void {
    // A drag goes on to a second element, and a page may rebuild the first while the step waits.
    if (step.marked && isConnected(step.marked)) return;
    step.targets = elements.slice(0, MOST_TARGETS);
    if (!isBeforeInput || step.marked || elements.length !== 1) return;
    step.marked = elements[0];
    tryToRecord(marked("input"), true);
  },
  /** A snapshot with no mark may have had the scrolling, and left no change to send. */
  steady(): void {
    if (step.marked) tryToRecord(marked("input"), lastMark !== "input");
  },
  settle(): void {
    if (!step.isSettled && !step.isTyping) tryToRecord({ mark: "settled" }, true);
    step.isSettled = true;
  },
  /** The last snapshot is whole, in case something has changed unseen. */
  end(serial: number, isLast: boolean): void {
    if (isLast) untilWhole = drawsFrom = 0;
    // document.open() removes listeners.
    listen();
    tryToRecord({ ...marked("end"), step: serial }, window === top || step.targets.length > 0);
    Object.assign(step, { targets: [], marked: undefined, isSettled: false, isTyping: false });
  },
  frameNamed: (known: string): Element | undefined => frames.get(known)?.deref(),
};

if (!globalThis.hagTravel) {
  globalThis.hagTravel = travel;
  listen();
}
