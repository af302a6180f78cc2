// For generated Playwright tests, so that they refuse a virtual list as hag does.
export { requireWholeList } from "./undrawn";
