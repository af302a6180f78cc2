// The reads of how an element is drawn.
import { boxOf, isVisible, surfaceOf } from "./dom";
import { runsCallbacks } from "./activity";
import { Obstacle, Refusal } from "./outcome";

function requireLayout(): void {
  if ("hagHasNoLayout" in globalThis) throw new Refusal("usage", "this browser lays out no pages, so it has no boxes or styles to read");
}

/** `null` if the element is not laid out. Zeros would pass for a small box. */
export function plainBox(element: Element): object | null {
  requireLayout();
  if (Element.prototype.getClientRects.call(element).length === 0) return null;
  const { x, y, width, height } = boxOf(element);
  return { x, y, width, height };
}

/** `null` for a custom property that is not set. */
export function computedStyle(element: Element, name: string): string | null {
  requireLayout();
  const value = getComputedStyle(element).getPropertyValue(name);
  if (value !== "" || name.startsWith("--")) return value || null;
  if (CSS.supports(name, "initial")) throw new Obstacle(`\`${name}\` has no one value here; read one of its parts`);
  const dashed = name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  throw new Refusal("usage", `there is no CSS property \`${name}\``, CSS.supports(dashed, "initial") ? [`did you mean \`${dashed}\`?`] : []);
}

/** Only the browser knows what panels, clip paths and other origins' frames leave in view. It says so at its next frame. */
export function isInView(element: Element): Promise<boolean> | boolean {
  requireLayout();
  if (!isVisible(element)) return false;
  if (!runsCallbacks()) throw new Refusal("failure", "this document may run no scripts, so it cannot tell what is in the viewport");
  // With `display: contents`, it is where its children are.
  const drawn = getComputedStyle(element).display === "contents" ? [...element.children] : [surfaceOf(element)];
  if (drawn.length === 0) throw new Refusal("failure", "this element has no box of its own");
  return new Promise((resolve) => {
    const observer = new IntersectionObserver((entries) => {
      observer.disconnect();
      resolve(entries.some((entry) => entry.intersectionRatio > 0 && isVisible(entry.target)));
    });
    for (const one of drawn) observer.observe(one);
  });
}
