// The ways in which a call from the runtime can end without a value.

/** Thrown when the page is not as a step needs it yet. If time runs out, the step fails with this. */
export class Obstacle extends Error {
  constructor(
    message: string,
    /** Worked out only if the step does fail. */
    readonly explain: () => string[] = () => [],
    /** Whether to look again at the next frame, rather than at the next change. */
    readonly isMotion = false,
  ) {
    super(message);
  }
}

/** The obstacle that no element is the one that the step needs, so that it may be looked for in another way. */
export class Absence extends Obstacle {}

/** Thrown when waiting cannot help. */
export class Refusal extends Error {
  constructor(
    readonly kind: "failure" | "usage",
    message: string,
    readonly hints: string[] = [],
  ) {
    super(message);
  }
}

/** Thrown when a locator looks inside a frame element. Only the runtime can follow it there. */
export class EntersFrame extends Error {}
