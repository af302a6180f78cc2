// The time that a document is told. Ticks are what `performance.now` gives, and what timers go by.
import type { Setting } from "./orders";

export const trueDate = Date.now;
export const trueTicks = performance.now.bind(performance);
const { ceil, floor, max } = Math;

/** While the clock stands, a whole number, so that what is added to it stays exact. */
let held: number | undefined;
/** The true time at which it stopped, until that is made up for. */
let heldAt: number | undefined;
let shift = 0;
/** The date at tick 0. */
let origin = trueDate() - trueTicks();
let setting: Setting = { serial: 0, time: 0, at: 0, isPaused: false, isFixed: false };

export function isHeld(): boolean {
  return held !== undefined;
}

export function isNews({ serial }: Setting): boolean {
  return serial > setting.serial;
}

export function ticksAt(trueTime: number): number {
  return held ?? trueTime + shift;
}

export function ticks(): number {
  return ticksAt(trueTicks());
}

export function date(): number {
  if (setting.isFixed) return setting.time;
  return held === undefined ? setting.time + trueDate() - setting.at : floor(origin + held);
}

export function hold(): void {
  if (held !== undefined) return;
  const shown = date();
  [held, heldAt] = [ceil(ticks()), trueDate()];
  origin = shown - held;
}

/** Brings a held clock to `by` before the setting's time. Gives the ticks at which it will be there. */
export function approach({ time, at }: Setting, by: number): number {
  held = ticks() + max(0, at - (heldAt ?? at));
  heldAt = undefined;
  origin = time - by - held;
  return held + by;
}

export function moveTo(goal: number): void {
  held = max(ticks(), ceil(goal));
}

export function adopt(next: Setting): void {
  setting = next;
  if (next.isPaused) return;
  shift = ticks() - trueTicks();
  held = undefined;
}
