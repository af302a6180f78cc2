// For generated Playwright tests, so that they refuse a virtual list and a lost text as hag does.
export { hasTaken } from "./input/taken";
export { requireWholeList } from "./locate/undrawn";
