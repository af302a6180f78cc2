// Holds a step or a read back until the page has done what the last step set off. See runtime/browser/context/effects.hpp.
import { answerToStep, delay, idle, isNewSinceInput, nextFrame, noteStep, runsCallbacks, version } from "./activity";
import { busySigns } from "./busy";
import { closest, contains, isVisible, matches } from "./dom";
import { hooks } from "./hooks";
import { noteFocusMoved, noteOtherInput, requireFillsKept } from "./input/filled";
import { isRearranging } from "./input/motion";
import { ASK, ASK_ACTED, ASK_ANY, ASK_TYPED, COLLECT, horizons, HURRY, INPUT, PROLONG } from "./jobs";
import { matchesOf } from "./locate/target";
import { Obstacle } from "./outcome";
import type { Request } from "./request";
import { controlOf } from "./input/controls";
import { noteSettled } from "./travel/hook";

interface Unanswered {
  name: string;
  isOwed: boolean;
  isWrite: boolean;
}

export interface Caution {
  purpose: "read" | "act" | "leave" | "look";
  isInCheck: boolean;
  isAboutList: boolean;
  /** False once time is short. Only that on which the result may depend is then waited for. */
  isPatient: boolean;
  /** The longest timer that may be a debounce. */
  debounceMs: number;
  /** For one who asks whether an element is still to come: a timer that is due in this time counts. */
  idleWithinMs?: number;
  awaitsAnything: boolean;
  /** False where the page must notice nothing. */
  mayHurry: boolean;
  /** A `js` has run since the last call, and may have set fields. */
  followsScript: boolean;
  /** Whether a request that a step or the load set off is open and not yet overdue, and how many such have been answered. */
  isFetching: boolean;
  answers: number;
  unanswered?: Unanswered;
  /** Whether anything at all is open, polls and sockets too. */
  isListening: boolean;
}

/** A call of the page script, as far as waiting goes. */
export interface Call extends Partial<Request> {
  /** Input follows this call, or is made by it. */
  isInput?: boolean;
  /** The same step has given input already. */
  hasActed?: boolean;
  purpose?: string;
  /** For `check` and `uncheck`, and for `select`. */
  checked?: boolean;
  choices?: string[];
  /** For reads that the script has not made yet. */
  items?: string[];
}

let answersSeen = 0;
let answersBeforeStep = 0;

function tell(type: string, horizon = 0): boolean {
  return typeof performance.dispatchEvent === "function" && !performance.dispatchEvent(new CustomEvent(type, { detail: horizon, cancelable: true }));
}

export function noteInput({ hasActed = false, purpose, checked, choices }: Call): void {
  noteStep(!hasActed);
  if (!hasActed) answersBeforeStep = answersSeen;
  if (checked !== undefined || choices) noteFocusMoved();
  else if (!hasActed && purpose !== "fill") noteOtherInput();
  tell(INPUT, Number(!hasActed));
}

export function hasTimersPending(): boolean {
  const anyTime = 60_000;
  return tell(ASK, horizons.ofStep) || tell(ASK_TYPED, anyTime) || tell(ASK_ACTED, anyTime);
}

/** For a pause within a gesture: waits while the page answers its first part. True if the page has changed meanwhile. */
export async function awaitAnswer({ atMostMs }: { atMostMs: number }): Promise<boolean> {
  const before = version();
  let hasWaited = false;
  for (const end = performance.now() + atMostMs; runsCallbacks() && performance.now() < end; hasWaited = true) {
    if (!tell(COLLECT, atMostMs) && !isRearranging()) break;
    await nextFrame();
  }
  return hasWaited || version() !== before;
}

/** A script that has just come, and is still being compiled. */
function hasScriptToRun(): boolean {
  return [...document.querySelectorAll<HTMLScriptElement>("script[src]")].some((script) => {
    if (hooks.ranScripts.has(script)) return false;
    const fetched = performance.getEntriesByName(script.src).at(-1) as PerformanceResourceTiming | undefined;
    return fetched !== undefined && performance.now() - fetched.responseEnd < 2000;
  });
}

let hasRunScripts = "hagHasNoLayout" in globalThis;

function horizonOf({ isAboutList, idleWithinMs }: Caution): number {
  return idleWithinMs === undefined ? (isAboutList ? horizons.ofList : horizons.ofStep) : Math.max(idleWithinMs, horizons.ofList + 1);
}

/** Work that has just been done may have sent a request, of which the runtime knew nothing when it called. */
async function isBusy(caution: Caution): Promise<boolean> {
  const { isFetching, answers } = caution;
  if (tell(COLLECT, horizonOf(caution)) || isFetching) return true;
  if (answers !== answersSeen) {
    answersSeen = answers;
    hasRunScripts = "hagHasNoLayout" in globalThis;
    await idle();
    return true;
  }
  hasRunScripts ||= !hasScriptToRun();
  return !hasRunScripts;
}

/** Whether a timer, an animation or the network could yet bring an element. */
function mayBringAnything({ idleWithinMs = 0, isListening }: Caution): boolean {
  const willEnd = (one: Animation): boolean => one.playState === "running" && one.effect?.getComputedTiming().endTime !== Infinity;
  return isListening || tell(ASK_ANY, idleWithinMs) || ("getAnimations" in document && document.getAnimations().some(willEnd));
}

function showsBusy(): boolean {
  return busySigns(document.documentElement).some((sign) => isNewSinceInput(sign, false));
}

/** Whether the step has brought or changed all of them. */
function areNew(targets: Element[], { isAboutList }: Caution): boolean {
  return targets.length > 0 && targets.every((element) => isNewSinceInput(element, isAboutList));
}

/** A check may see a state that passes, such as "Saving…". What it must not see is the page from before the step. */
function showsEffect(call: Call, caution: Caution, targets: () => Element[]): boolean {
  if (caution.idleWithinMs !== undefined) return targets().some(isVisible);
  if (!caution.isInCheck) return false;
  if (call.locator) return areNew(targets(), caution);
  return caution.purpose === "read" ? answerToStep().hasCome : answerToStep().hasMoved;
}

/**
 * A long timer that answers an input is a debounce, unless it is there to hide what the input has shown. Typing shows
 * no such thing. The next field can be filled meanwhile.
 */
function awaitsDebounce(call: Call, caution: Caution, targets: () => Element[]): boolean {
  if (call.purpose === "fill" || call.purpose === "type") return false;
  const isGlance = caution.isInCheck && !caution.isAboutList;
  const isPending =
    tell(ASK_TYPED, caution.debounceMs) || (tell(ASK_ACTED, caution.debounceMs) && ((!isGlance && !answerToStep().wasDirect) || showsBusy()));
  if (!isPending || (isGlance && targets().some((one) => controlOf(one) === document.activeElement))) return false;
  return !areNew(targets(), caution) || showsBusy();
}

/** Whether the answer to a request that is overdue could change the result. If not, it is taken for a long poll. */
function dependsOn({ isOwed, isWrite }: Unanswered, caution: Caution, targets: Element[]): boolean {
  const { purpose, isAboutList } = caution;
  if (purpose === "leave") return isOwed && isWrite && (!answerToStep().hasCome || showsBusy());
  const takesData = purpose === "read" || isAboutList;
  if (!isOwed) {
    const places = isAboutList && targets.length === 0 ? [document.documentElement] : targets;
    return takesData && places.some((place) => busySigns(place).length > 0);
  }
  if (areNew(targets, caution)) return takesData && showsBusy();
  const isInItem = targets.some((target) => closest(target, (one) => matches(one, "li, tr, article, [role=row], [role=listitem], [role=option]")));
  return takesData || isInItem || !answerToStep().hasCome || showsBusy();
}

async function obstacleTo(call: Call, caution: Caution, targets: () => Element[]): Promise<Obstacle | undefined> {
  const { unanswered, isPatient, purpose } = caution;
  const waitLonger = "if it is only slow, give this more time with `within`";
  if (unanswered?.isOwed) tell(PROLONG);
  if (isPatient && ((await isBusy(caution)) || (caution.awaitsAnything && mayBringAnything(caution)))) {
    return new Obstacle("the page is still busy with the step before");
  }
  if (unanswered && purpose !== "look" && dependsOn(unanswered, caution, targets())) {
    const path = JSON.stringify(unanswered.name.replace(/^\S+ (\w+:\/\/[^/]*)?/, ""));
    return new Obstacle(`the page is still waiting for the answer to ${unanswered.name}`, () => [waitLonger, `if nothing here depends on it, as with a long poll, try: ignore_requests(${path})`]);
  }
  if ((isPatient || purpose === "read" || purpose === "act") && awaitsDebounce(call, caution, targets)) {
    return new Obstacle("the page has put off its answer to the step before, with a timer", () => [waitLonger]);
  }
  return undefined;
}

/** Whether a timer can be waiting for nothing but the clock: the step has sent no request, and no other frame could answer. */
function mayHurry(caution: Caution): boolean {
  const hasJustWorked = tell(ASK, -1);
  return caution.mayHurry && !hasJustWorked && !caution.unanswered && caution.answers === answersBeforeStep && window === top && length === 0;
}

/** The runtime asks ever less often, so it hears sooner of the end of the timers if the page waits for them itself. */
async function sitOutTimers(caution: Caution): Promise<void> {
  const start = performance.now();
  // A check looks out for a state that passes, and a debounce may be hurried at the next call.
  const isWatchful = caution.isInCheck || caution.idleWithinMs !== undefined;
  const limitMs = (): number => (isWatchful || tell(ASK_TYPED, horizons.ofStep) ? 4 : 50);
  while (performance.now() - start < limitMs() && tell(COLLECT, horizonOf(caution))) await delay(1);
}

/** Whether a lost text is a failure depends on what is read. */
function leaveToSingleRead(): never {
  throw new Obstacle("a field has lost its text");
}

export async function requireEffectsDone(call: Call, caution: Caution): Promise<void> {
  if (!runsCallbacks()) return;
  if (caution.followsScript) noteOtherInput();
  let found: Element[] | undefined;
  const targets = (): Element[] => (found ??= call.locator ? matchesOf(call as Request) : []);
  const hurries = mayHurry(caution);
  const obstacle = await obstacleTo(call, caution, targets);
  if (obstacle && !showsEffect(call, caution, targets)) {
    if (hurries) tell(HURRY);
    if (caution.isPatient) await sitOutTimers(caution);
    throw obstacle;
  }
  noteSettled();
  if (!call.locator && !call.isInput && caution.purpose !== "read") return;
  if (call.items) {
    requireFillsKept(leaveToSingleRead, false);
    return;
  }
  const isAbout = (field: Element): boolean => targets().some((one) => controlOf(one) === field || (call.purpose === "fill" && contains(one, field)));
  const isKnown = (field: Element): boolean =>
    ((!call.isInput || call.purpose === "fill") && isAbout(field)) || (caution.isInCheck && areNew(targets(), caution));
  requireFillsKept(isKnown, caution.isInCheck);
}
