// For generated Playwright tests, so that they read states and styles, and refuse a virtual list and a lost text, as hag does.
export { hasTaken } from "./input/taken";
export { computedStyle, isInView } from "./layout-reads";
export { stateOf } from "./locate/being";
export { requireWholeList } from "./locate/undrawn";
