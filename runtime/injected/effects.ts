// Holds a step or a read back until the page has done what the last step set off. See runtime/browser/context/effects.hpp.
import { idle, isNewSinceInput, nextFrame, noteStep, runsCallbacks, version } from "./activity";
import { isVisible } from "./dom";
import { hooks } from "./hooks";
import { isRearranging } from "./input/motion";
import { ASK, COLLECT, horizons, INPUT } from "./jobs";
import { matchesOf } from "./locate/target";
import { Obstacle } from "./outcome";
import type { Request } from "./request";

export interface Caution {
  isInCheck: boolean;
  isAboutList: boolean;
  /** For one who asks whether an element is still to come: any timer that is due in this time counts. */
  idleWithinMs?: number;
  /** Whether a request that a step or the load set off is open, and how many such have been answered. */
  isFetching: boolean;
  answers: number;
}

function tell(type: string, horizon = 0): boolean {
  return typeof performance.dispatchEvent === "function" && !performance.dispatchEvent(new CustomEvent(type, { detail: horizon, cancelable: true }));
}

export function noteInput(): void {
  noteStep();
  tell(INPUT);
}

export function hasTimersPending(): boolean {
  return tell(ASK, horizons.ofStep);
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

let answersSeen = 0;
let hasRunScripts = "hagHasNoLayout" in globalThis;

/** Work that has just been done may have sent a request, of which the runtime knew nothing when it called. */
async function isBusy({ isAboutList, idleWithinMs, isFetching, answers }: Caution): Promise<boolean> {
  const horizon = idleWithinMs === undefined ? (isAboutList ? horizons.ofList : horizons.ofStep) : Math.max(idleWithinMs, horizons.ofList + 1);
  if (tell(COLLECT, horizon) || isFetching) return true;
  if (answers !== answersSeen) {
    answersSeen = answers;
    hasRunScripts = "hagHasNoLayout" in globalThis;
    await idle();
    return true;
  }
  hasRunScripts ||= !hasScriptToRun();
  return !hasRunScripts;
}

/** A check may see a state that passes, such as "Saving…". What it must not see is the page from before the step. */
function showsEffect(request: Partial<Request>, caution: Caution): boolean {
  const asksIfItComes = caution.idleWithinMs !== undefined;
  if (!(caution.isInCheck || asksIfItComes) || !request.locator) return false;
  const matches = matchesOf(request as Request);
  if (asksIfItComes) return matches.some(isVisible);
  return matches.length > 0 && matches.every((element) => isNewSinceInput(element, caution.isAboutList));
}

export async function requireEffectsDone(request: Partial<Request>, caution: Caution): Promise<void> {
  if (runsCallbacks() && (await isBusy(caution)) && !showsEffect(request, caution)) throw new Obstacle("the page is still busy with the step before");
}
