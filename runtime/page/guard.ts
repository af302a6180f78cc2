// Watches real input on its way in, and stops what another element would get.
import { delay, hasScheduled, runsCallbacks, setInputUnderWay, version } from "./activity";
import { isInteractive } from "./aria/states";
import { closest, contains, isConnected } from "./dom";
import { elementAt, reaches } from "./geometry";
import { hooks } from "./hooks";
import { placeOf } from "./motion";
import { describe } from "./source";

/** "slipped": the press arrived, but the target was no longer there for the release. */
type Fate = "unseen" | "delivered" | "stopped" | "slipped";

export interface Verdict {
  fate: Fate;
  /** What would have got the input. */
  instead?: string;
  isClosing: boolean;
}

let fate: Fate = "unseen";
let instead: Element | null = null;
let announce: (() => void) | undefined;

function stop(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

function decide(isRight: boolean, receiver: Element | null): void {
  fate = isRight ? "delivered" : "stopped";
  instead = isRight ? null : receiver;
  announce?.();
}

function receiverOf(event: Event): Element | null {
  return event.composedPath().find((one) => one instanceof Element) ?? null;
}

function arm(guard: (event: Event) => void): void {
  fate = "unseen";
  instead = null;
  hooks.listen();
  hooks.guard = guard;
  setInputUnderWay(true);
}

export function disarm(): void {
  hooks.guard = null;
  announce?.();
  announce = undefined;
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
    if (event.type !== "pointermove" || fate === "delivered") return;
    decide(isOver(event as MouseEvent, element) || isOver(event as MouseEvent, target()), receiverOf(event));
  });
}

/** The press decides. With `last`, the events up to the one of that type must arrive too. */
export function guardPointer(element: Element, current: () => Element | null, last?: string): void {
  const target = follower(element, current);
  let pressed = element;
  let pressedAt = "";
  arm((event) => {
    if (!(event instanceof MouseEvent) || event.type === "pointermove") return;
    if (fate === "unseen" && event.type === "pointerdown") {
      const now = target();
      decide(isOver(event, now), receiverOf(event));
      pressed = now ?? element;
      pressedAt = placeOf(pressed);
    }
    if (fate === "unseen" || fate === "stopped") {
      stop(event);
    } else if (last === undefined || (isConnected(pressed) ? isOver(event, pressed) : isOver(event, target()))) {
      if (last === undefined || event.type === last) hooks.guard = null;
    } else {
      // A page may answer a press with a menu or a shield, which then needs to hear of the release.
      const control = closest(receiverOf(event), isInteractive);
      if (!event.type.endsWith("up") || (control && !contains(control, pressed))) stop(event);
      const now = target();
      if (now && placeOf(now) !== pressedAt) fate = "slipped";
    }
  });
}

const releasedElsewhere = /^(Tab|Shift|Control|Alt|Meta)$/;

/** With `needsText`, a key counts as delivered only if its character is not sent elsewhere either. */
export function guardKeys(element: Element, needsText: boolean): void {
  arm((event) => {
    if (event instanceof MouseEvent) return;
    const receiver = receiverOf(event);
    const isRight = contains(element, receiver);
    if (event.type === "keyup" && releasedElsewhere.test((event as KeyboardEvent).key)) return;
    if (fate === "unseen" || (needsText && !isRight && event.type !== "keyup")) decide(isRight, receiver);
    if (!isRight || fate === "stopped") stop(event);
  });
}

/** Answers as soon as the input's fate is known, so the answer survives a frame that the input removes. */
export function witness(): Promise<Fate> {
  return new Promise((resolve) => {
    announce = () => {
      resolve(fate);
    };
  });
}

export async function verdict(): Promise<Verdict> {
  // A navigation that the page put off to its next task still belongs to this input.
  if (runsCallbacks() && hasScheduled()) await delay(0);
  disarm();
  return {
    fate: runsCallbacks() ? fate : "delivered",
    instead: instead ? describe(instead) : undefined,
    isClosing: closed,
  };
}
