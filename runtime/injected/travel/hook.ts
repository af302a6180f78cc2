// How the page script tells the recorder of time travel, a bundle of its own, what a step is doing.

export interface Travel {
  /** The step or read has found these elements. */
  aim(elements: Element[], isBeforeInput: boolean): void;
  /** The pointer's target is in view and at rest. */
  steady(): void;
  settle(): void;
}

interface Stage {
  isInput?: boolean;
  hasActed?: boolean;
}

declare global {
  var hagTravel: Travel | undefined;
}

export function noteTargets(request: object, elements: Element[]): void {
  const { isInput = false, hasActed = false } = request as Stage;
  if (!hasActed) globalThis.hagTravel?.aim(elements, isInput);
}

/** Only a pointer's search leaves the page untouched but for scrolling, so that it is still as it was before the step. */
export function noteSteady(request: object): void {
  if ("gesture" in request && !(request as Stage).hasActed) globalThis.hagTravel?.steady();
}

export function noteSettled(): void {
  globalThis.hagTravel?.settle();
}
