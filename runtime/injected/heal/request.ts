// Holds a step to the element that its fingerprint describes.
import { version } from "../activity";
import { isConnected, isVisible } from "../dom";
import { ownLocator } from "../locate/generate";
import { agreeing, findAgain, type Fingerprint, fingerprintOf } from ".";
import type { Locator } from "../locate/locator";
import { Absence, Obstacle } from "../outcome";
import { isSettled, type Request } from "../request";
import { describe, quote } from "../locate/source";
import { unmetDemand } from "./demands";
import { misfitOf, type Recorded } from "./sentences";

/** A control that was in a frame is never looked for outside one, nor the other way round. */
export type Remembered = Fingerprint & { framed?: true };

export interface HealRequest extends Recorded {
  fingerprint: Remembered | null;
  variables: string[];
}

export interface ElementDescriptor {
  locator: Locator;
  fingerprint: Remembered;
  isHealed?: boolean;
}

const isFramed = window !== top;
let latest: { request: Request; element: Element; isHealed: boolean; version: number } | undefined;

export function describeElement(element: Element, variables: string[]): ElementDescriptor {
  const fingerprint = fingerprintOf(element, variables);
  return { locator: ownLocator(element, variables), fingerprint: isFramed ? { ...fingerprint, framed: true } : fingerprint };
}

export function noteFound(request: Request, element: Element, isHealed = false): Element {
  const misfit = request.heal && !request.heal.fingerprint ? misfitOf(element, request.locator, request.heal) : undefined;
  if (misfit !== undefined) throw new Absence(`${request.subject} is ${describe(element)}, ${misfit}`);
  latest = { request, element, isHealed, version: version() };
  return element;
}

/** What the runtime should write down after `request`, if anything. */
export function newsOf(request: Partial<Request>): ElementDescriptor | undefined {
  const { heal } = request;
  if (!heal || latest?.request !== request || !(latest.isHealed || !heal.fingerprint)) return undefined;
  return { ...describeElement(latest.element, heal.variables), isHealed: latest.isHealed };
}

/** The recorded control: among `matches`, or, once the page has settled without it there, anywhere. */
export function recognise(request: Request, fingerprint: Remembered, matches: Element[]): Element {
  if (latest?.request === request && latest.version === version() && isConnected(latest.element)) return latest.element;
  const { subject } = request;
  const isInPlace = isFramed === (fingerprint.framed ?? false);
  const [first, second] = isInPlace ? agreeing(matches.slice(0, 50), fingerprint) : [];
  if (first && !second) return noteFound(request, first, matches.length > 1);

  const [wrong] = matches;
  const message = first
    ? `several matches of ${subject} are like the recorded element`
    : wrong
      ? `${subject} is now ${describe(wrong)}, which is not the recorded element`
      : `nothing matches ${subject}`;
  if (!isInPlace || !(isSettled(request) || request.isLast)) throw wrong ? new Obstacle(message) : new Absence(message);
  const { element, candidates } = findAgain(fingerprint);
  const unmet = element ? unmetDemand(element, request.locator, fingerprint, request.heal?.variables ?? []) : undefined;
  if (element && unmet !== undefined)
    throw new Absence(message, () => [`${describe(element)} is like the recorded element, but it is not about ${quote(unmet)}`]);
  if (element && (isVisible(element) || fingerprint.hidden) && isSettled(request)) return noteFound(request, element, true);
  throw new Absence(message, () => [
    "nothing on the page is clearly the same control",
    ...candidates()
      .slice(0, 3)
      .map((one) => `${describe(one.element)} comes close, but ${one.objection}`),
  ]);
}
