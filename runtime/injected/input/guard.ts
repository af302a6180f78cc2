// Watches real input on its way in, and stops what another element would get.
import { delay, hasScheduled, nextTask, runsCallbacks, setInputUnderWay, version } from "../activity";
import { isInteractive } from "../aria/states";
import { closest, contains, isConnected, isVisible, parentOf } from "../dom";
import { wouldSubmitLoss } from "./filled";
import { elementAt, reaches } from "./geometry";
import { hooks } from "../hooks";
import { placeOf } from "./motion";
import { describe } from "../locate/source";
import { controlOf, focusedElement, whyDisabled } from "./controls";

/** "slipped": the press arrived, but the target was no longer there for the click or the character. */
type Fate = "unseen" | "delivered" | "stopped" | "slipped";

export interface Verdict {
  fate: Fate;
  /** What would have got the input. */
  instead?: string;
  /** The text arrived, but the field does not show it yet. */
  isUntaken: boolean;
  isClosing: boolean;
}

let fate: Fate = "unseen";
let instead: Element | null = null;
let arming = 0;
let held: number | undefined;
let filled: Filling | undefined;
/** A finger has been lifted, and the click that it makes is yet to come. */
let lift: Event | undefined;
/** How many events of each type the page has heard of the current gesture, over all of its tries. */
let heard = new Map<string, number>();
let onDecision: (() => void) | undefined;
let onEnd: (() => void) | undefined;

function stop(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

function decide(isRight: boolean, receiver: Element | null): void {
  fate = isRight ? "delivered" : "stopped";
  instead = isRight ? null : receiver;
  onDecision?.();
}

/** The last event that needs guarding has come. */
function end(): void {
  lift = undefined;
  hooks.guard = null;
  onEnd?.();
}

function receiverOf(event: Event): Element | null {
  // Lightpanda's events name elements of the page's world. Its only real input is keys, which follow the focus.
  if ("hagHasNoLayout" in globalThis) return focusedElement();
  return event.composedPath().find((one) => one instanceof Element) ?? null;
}

function arm(guard: (event: Event) => void): void {
  arming++;
  fate = "unseen";
  instead = null;
  held = filled = lift = undefined;
  hooks.listen();
  hooks.guard = guard;
  setInputUnderWay(true);
}

export function disarm(): void {
  hooks.guard = null;
  onDecision?.();
  onDecision = onEnd = undefined;
  setInputUnderWay(false);
}

/** For input that has no target. */
export function guardNothing(): void {
  arm(() => undefined);
  fate = "delivered";
}

/** For a document around the target's frame, which none of the input is meant for. */
export function guardAgainstAll(): void {
  arm((event) => {
    if (event.type !== "pointermove" && event.type !== "keyup") stop(event);
  });
}

/** `current` gives the target as the page is now, or null if it could not take input. */
function follower(element: Element, current: () => Element | null): () => Element | null {
  let known: Element | null = element;
  let knownAt = version();
  return () => {
    if (version() !== knownAt) [known, knownAt] = [current(), version()];
    return known;
  };
}

// Pointer capture and text that is slotted into a shadow root both send an event to an ancestor.
function isOver(event: MouseEvent, element: Element | null): boolean {
  const receiver = receiverOf(event);
  if (!element || !receiver) return false;
  return reaches(receiver, element) || (contains(receiver, element) && reaches(elementAt({ x: event.clientX, y: event.clientY }), element));
}

export function guardHover(element: Element, current: () => Element | null): void {
  const target = follower(element, current);
  arm((event) => {
    if (event.type !== "pointermove") return;
    decide(isOver(event as MouseEvent, element) || isOver(event as MouseEvent, target()), receiverOf(event));
    end();
  });
}

/**
 * A press takes the focus from a field, and the page may then rebuild, cover or disable the target, which
 * gets no click. That differs from its answer to the press itself, which is over by then.
 */
function followPress(press: MouseEvent, pressed: Element, target: () => Element | null): (release: MouseEvent) => boolean {
  const receiver = receiverOf(press) ?? pressed;
  const before = version();
  const isOpen = (): boolean => whyDisabled(pressed) === null && reaches(elementAt({ x: press.clientX, y: press.clientY }), pressed);
  let hasSurvived = false;
  let hasCommitted = false;
  const noteAnswer = (): void => {
    hasSurvived = version() === before || (isConnected(receiver) && isOpen());
  };
  const noteCommit = (): void => {
    hasCommitted = true;
  };
  addEventListener("mousedown", noteAnswer, { once: true });
  addEventListener("change", noteCommit, { once: true, capture: true });
  return (release) => {
    removeEventListener("change", noteCommit, true);
    if (!hasSurvived || version() === before) return false;
    if (!isConnected(receiver) && target()) return true;
    return hasCommitted && isConnected(pressed) && isVisible(pressed) && (whyDisabled(pressed) !== null || !isOver(release, pressed));
  };
}

/** For a gesture that is tried again: gives true for each press or click that the page has heard already. */
function repeatFilter(isResumed: boolean): (event: Event) => boolean {
  if (!isResumed) heard = new Map();
  const counts = new Map<string, number>();
  return ({ type }) => {
    if (!/^(pointerdown|mousedown|click|contextmenu)$/.test(type)) return false;
    const count = (counts.get(type) ?? 0) + 1;
    counts.set(type, count);
    if (count <= (heard.get(type) ?? 0)) return true;
    heard.set(type, count);
    return false;
  };
}

/** The press decides. With `last`, the events up to the one of that type must arrive too. */
export function guardPointer(element: Element, current: () => Element | null, last?: string, isResumed = false): void {
  const target = follower(element, current);
  const isRepeat = repeatFilter(isResumed);
  let pressed = element;
  let pressedAt = "";
  let holder: Element | null = null;
  let hasMenu = false;
  let isLost = false;
  let wasClickLost: ((release: MouseEvent) => boolean) | undefined;
  arm((event) => {
    if (event.type === "touchend" && fate === "stopped") stop(event);
    else if (event.type === "touchend") lift = event;
    if (!(event instanceof MouseEvent) || event.type === "pointermove") return;
    if (fate === "unseen" && event.type === "pointerdown") {
      const now = target();
      decide(isOver(event, now), receiverOf(event));
      pressed = now ?? element;
      pressedAt = placeOf(pressed);
      holder = parentOf(pressed);
    }
    if (last !== undefined && event.type === "pointerdown") held = event.button;
    if (event.type === "pointerup") held = undefined;
    hasMenu ||= event.type === "contextmenu";
    if (last === "click" && event.type === "mousedown") wasClickLost = followPress(event, pressed, target);
    if (event.type === "pointerup" && fate === "delivered" && (wasClickLost?.(event) || (last === "click" && wouldSubmitLoss(pressed)))) [fate, isLost] = ["slipped", true];

    if (fate === "unseen" || fate === "stopped" || isLost) {
      stop(event);
    } else if (event.type === "click" && event.type !== last && receiverOf(event) === controlOf(pressed)) {
      // A label passes each click on to its control.
    } else if (last === undefined || (isConnected(pressed) ? isOver(event, pressed) : isOver(event, target()))) {
      if (isRepeat(event)) event.stopImmediatePropagation();
      if (last === undefined || event.type === last) end();
    } else {
      // A page may answer a press with a menu or a shield, which then needs to hear of the release.
      const control = closest(receiverOf(event), isInteractive);
      if (!event.type.endsWith("up") || (control && !contains(control, pressed))) stop(event);
      const now = target();
      const wasAnswered = hasMenu || (isConnected(pressed) && parentOf(pressed) !== holder);
      if (now && !wasAnswered && placeOf(now) !== pressedAt) fate = "slipped";
    }
  });
}

/** The button of a click whose press has come, and whose release has not. */
export function heldButton(): string | null {
  return held === undefined ? null : (["left", "middle", "right"][held] ?? null);
}

const releasedElsewhere = /^(Tab|Shift|Control|Alt|Meta)$/;

interface Filling {
  /** Runs just before the page hears of the input. */
  onArrival: () => void;
  /** Runs once the page has handled text that came with no keys. */
  onInserted?: () => void;
  isTaken: () => boolean;
}

/** With `needsText`, a key counts as delivered only if its character is not sent elsewhere either. */
export function guardKeys(element: Element, needsText: boolean, filling?: Filling): void {
  let isKeyDown = false;
  arm((event) => {
    if (event instanceof MouseEvent) return;
    isKeyDown ||= event.type === "keydown";
    if (isKeyDown && filling) filling.onInserted = undefined;
    const receiver = receiverOf(event);
    const isRight = contains(element, receiver);
    if (event.type === "keyup" && releasedElsewhere.test((event as KeyboardEvent).key)) return;
    if (fate === "unseen") {
      if (isRight) filling?.onArrival();
      decide(isRight, receiver);
    } else if (fate === "delivered" && needsText && !isRight && event.type !== "keyup") {
      decide(false, receiver);
      fate = "slipped";
    }
    if (!isRight || fate === "stopped") stop(event);
    // Inserted text has no keys; `textInput` follows `beforeinput` unless the page takes over.
    if (fate === "delivered" && event.type === (isKeyDown ? "keyup" : "textInput")) end();
    else if (fate === "delivered" && !isKeyDown) onEnd?.();
  });
  filled = filling;
}

function verdictSoFar(): Verdict {
  return { fate: runsCallbacks() ? fate : "delivered", instead: instead ? describe(instead) : undefined, isClosing: closed, isUntaken: filled?.isTaken() === false };
}

export async function verdict(armed = arming): Promise<Verdict> {
  // The browser takes a moment to tell a tap from other gestures.
  for (let waited = 0; waited < 400 && lift?.defaultPrevented === false; waited += 10) await delay(10);
  if (armed === arming && fate === "delivered" && filled) {
    const { onInserted } = filled;
    filled.onInserted = undefined;
    onInserted?.();
  }
  // A navigation that the page put off to its next task still belongs to this input.
  if (runsCallbacks() && hasScheduled()) await delay(0);
  // The runtime may have moved on meanwhile, and armed the guard for its next step.
  if (armed === arming) disarm();
  return verdictSoFar();
}

/**
 * Asked before the input, to save a call after it: answers once the page has handled the last event.
 * With `isEarly`, or for input that is stopped, it answers at the first, and leaves the guard armed. Such an
 * answer survives a frame that the input removes.
 */
export function witness({ isEarly }: { isEarly: boolean }): Promise<Verdict & { isFinal?: true }> {
  arming++;
  return new Promise((resolve) => {
    onDecision = () => {
      if (isEarly || fate !== "delivered") resolve(verdictSoFar());
    };
    onEnd = () => {
      onEnd = undefined;
      if (isEarly) return;
      const armed = arming;
      void nextTask().then(async () => {
        resolve({ ...(await verdict(armed)), isFinal: true });
      });
    };
  });
}
