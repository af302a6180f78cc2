// Chooses from a list that the page draws itself. It says what a person would do next, and the runtime does that with
// real input; see runtime/browser/steps/forms.cpp.
import { nextFrame } from "../activity";
import { referencedBy } from "../aria/labels";
import { nameOf } from "../aria/names";
import { attribute, boxOf, closest, collapse, contains, isConnected, isVisible, matches, parentOf, renderedText } from "../dom";
import { byText } from "../locate/by-text";
import { bestFits, Fit, matcherFor } from "../locate/match";
import { refOf } from "../locate/refs";
import { byCss } from "../locate/search";
import { quote } from "../locate/source";
import { Obstacle, Refusal } from "../outcome";
import { isSettled, keepTrying, type Request } from "../request";
import { apply } from "./direct";
import { elementAt, reaches } from "./geometry";
import { isRearranging, moving } from "./motion";
import { scrollIntoView } from "./reach";
import { focusedElement } from "./controls";

export const DROPDOWN = "[role=combobox], [role=listbox], [aria-haspopup=listbox], input[aria-autocomplete]:not([aria-autocomplete=none])";
const LIST = "[role=listbox], [role=menu], [role=tree]";
const OPTION = "[role=option], [role^=menuitem], [role=treeitem]";

type Move = { move: "click" | "fill"; ref: string; text?: string } | { move: "press"; text: string } | { move: "done" };

/** How far the search for one choice has come. */
interface Hunt {
  opens: number;
  query: "none" | "typed" | "erased";
  hasScrolled: boolean;
  /** The option that was clicked, and what the control showed before. */
  clicked?: { option: Element; label: string; shown: string };
}

function newHunt(): Hunt {
  return { opens: 0, query: "none", hasScrolled: false };
}

function isMarked(option: Element): boolean {
  const marked = closest(option, (one) => matches(one, `${LIST}, [aria-selected], [aria-checked]`));
  return marked !== null && matches(marked, "[aria-selected=true], [aria-checked=true]");
}

/** A native select that a library keeps out of sight, to hold the value of the one that it draws. */
export function isBackingSelect(element: Element | null | undefined): element is HTMLSelectElement {
  return element instanceof HTMLSelectElement && (boxOf(element).width <= 2 || !isVisible(element) || matches(element, "[hidden]"));
}

/** What has to be clicked: a library may draw the value over a field that it keeps for the keys. */
function faceOf(control: Element): Element {
  scrollIntoView(control, "nearest");
  const { x, y, width, height } = boxOf(control);
  const hit = elementAt({ x: x + width / 2, y: y + height / 2 });
  if (reaches(hit, control)) return control;
  const shared = closest(control, (one) => contains(one, hit));
  const inner = shared && boxOf(shared).height < 3 * Math.max(height, 20) ? shared : parentOf(control);
  const isTarget = (one: Element): boolean => boxOf(one).width >= 20 && boxOf(one).height >= 10;
  const face = closest(inner, isTarget);
  // Where something else covers the control, the click is to say so.
  return face && boxOf(face).height < 4 * Math.max(height, 20) && control instanceof HTMLInputElement ? face : control;
}

/** The largest box around the control that holds no other control, nor its label. */
function widgetOf(control: Element): Element {
  let widget = control;
  for (let level = 0, outer = parentOf(widget); outer && outer !== document.body && level < 6; level++, outer = parentOf(outer)) {
    const fields = byCss([outer], `input, select, textarea, ${DROPDOWN}`).filter((one) => isVisible(one) && !matches(one, LIST) && !isBackingSelect(one));
    if (fields.some((one) => !contains(control, one) && !contains(one, control) && !matches(one, "[aria-hidden=true]"))) break;
    widget = outer;
  }
  return widget;
}

/** Thrown to look again once the list has drawn what has changed, or come into view. */
class Redrawing extends Error {}

class Dropdown {
  private readonly widget: Element;
  private readonly listsBefore: Element[];
  private readonly left: string[];
  private readonly labels: string[] = [];
  private readonly unchosen = new Set<string>();
  private hunt = newHunt();
  private hasEscaped = false;
  /** What the control showed before the last Backspace. */
  private beforeErasing: string | undefined;
  private hasSetNative = false;

  constructor(
    private readonly control: Element,
    choices: string[],
    /** A change of the native select behind it is planned, and is tried first. */
    private triesNative: boolean,
  ) {
    this.widget = widgetOf(control);
    this.listsBefore = byCss([document], LIST).filter(isVisible);
    this.left = [...choices];
  }

  nextMove(request: Request): Move {
    if (this.triesNative && this.followsNative()) return { move: "done" };
    if (this.hunt.clicked) this.confirm(request, this.hunt.clicked);
    const [choice] = this.left;
    if (choice === undefined) return this.finish(request);
    if (!isConnected(this.control)) throw new Refusal("failure", `${request.subject} was replaced while it was being set`);
    const list = this.list();
    if (!list) return this.open(request, choice);
    if (this.hasChipsToErase(list)) return { move: "press", text: "Backspace" };
    const [option, ...twins] = this.optionsCalled(list, choice);
    if (twins.length > 0) throw new Obstacle(`${String(twins.length + 1)} options of ${request.subject} are called ${quote(choice)}`);
    if (!option) return this.search(request, list, choice);
    this.hunt.clicked = { option, label: renderedText(option), shown: this.shown() };
    // In a list that takes several, a click would take it out again.
    const isChosen = isMarked(option) && (this.control === list || this.shown(false).includes(renderedText(option)));
    return isChosen ? this.nextMove(request) : { move: "click", ref: refOf(option) };
  }

  private followsNative(): boolean {
    if (!this.hasSetNative) {
      this.hasSetNative = true;
      apply();
      throw new Redrawing();
    }
    this.triesNative = false;
    const shown = this.shown(false);
    return !isConnected(this.control) || this.left.every((label) => shown.includes(collapse(label)));
  }

  /** A list that takes several may leave out those that are chosen, so that only Backspace takes them away. */
  private hasChipsToErase(list: Element): boolean {
    if (this.labels.length > 0 || this.hunt.query !== "none") return false;
    const field = this.searchField();
    const takesSeveral = matches(list, "[aria-multiselectable=true]") || this.native()?.multiple;
    const shown = this.shown();
    if (!takesSeveral || field !== focusedElement() || shown === this.beforeErasing || byCss([list], OPTION).some((one) => isVisible(one) && isMarked(one) && shown.includes(renderedText(one)))) return false;
    this.beforeErasing = shown;
    return true;
  }

  /** The hidden select that the library keeps in step. */
  private native(): HTMLSelectElement | undefined {
    const [only, ...others] = [...byCss([this.widget], "select"), this.widget.previousElementSibling].filter(isBackingSelect);
    return others.length === 0 ? only : undefined;
  }

  private get parts(): Element[] {
    return [this.control, ...byCss([this.control], "input"), closest(parentOf(this.control), (one) => matches(one, "[role=combobox]")) ?? []].flat();
  }

  /** The open list. One that is only for screen readers stands for the box that it is in. */
  private list(): Element | undefined {
    if (matches(this.control, "[role=listbox]:not([aria-expanded])")) return this.control;
    const states = this.parts.map((one) => attribute(one, "aria-expanded"));
    if (states.includes("false") && !states.includes("true")) return undefined;
    const named = this.parts.flatMap((one) => [...referencedBy(one, "aria-controls"), ...referencedBy(one, "aria-owns")]);
    const drawn = named.flatMap((one) => (Element.prototype.checkVisibility.call(one) ? (closest(one, isVisible) ?? []) : []));
    const others = byCss([document], LIST).filter((one) => isVisible(one) && (contains(this.widget, one) || !this.listsBefore.includes(one)));
    if (matches(this.control, LIST)) others.push(this.control);
    return drawn.find((one) => !contains(one, this.control)) ?? others.at(-1);
  }

  private optionsCalled(list: Element, choice: string): Element[] {
    const matcher = matcherFor(choice, true);
    const options = byCss([list], OPTION).filter(isVisible);
    const whole = bestFits(options, (one) => (matcher(renderedText(one)) === Fit.none ? matcher(nameOf(one)) : matcher(renderedText(one))));
    if (whole.length > 0) return whole;
    const valued = options.filter((one) => attribute(one, "data-value") === choice || attribute(one, "value") === choice);
    if (valued.length > 0) return valued;
    // An option may have a second line, or no role.
    const parts = byText(options.length > 0 ? options : [list], choice, () => []).filter(isVisible);
    const isWholeLine = (one: Element): boolean => !getComputedStyle(one).display.startsWith("inline") || renderedText(parentOf(one) ?? one) === renderedText(one);
    return parts.filter(isWholeLine);
  }

  /** What the control shows as its value. */
  private shown(withTyped = true): string {
    const list = this.list();
    const native = this.native();
    const text = renderedText(this.widget).replace(native && isVisible(native) ? renderedText(native) : "", "");
    const values = byCss([this.widget], "input").concat(this.control).map((one) => (one instanceof HTMLInputElement && withTyped ? one.value : ""));
    return [list && contains(this.widget, list) ? text.replace(renderedText(list), "") : text, ...values].join("\n");
  }

  private searchField(): Element | undefined {
    const focused = focusedElement();
    return [...this.parts, ...(focused ? [focused] : [])].find(
      (one) => matches(one, "input:read-write:not([inputmode=none])") && isVisible(one) && (this.parts.includes(one) || this.hunt.opens > 0),
    );
  }

  private open(request: Request, choice: string): Move {
    const { hunt } = this;
    if (hunt.opens === 0) {
      // The list of the choice before may still be closing.
      if (isRearranging()) throw moving(request.subject);
      hunt.opens++;
      return { move: "click", ref: refOf(faceOf(this.control)) };
    }
    const field = this.searchField();
    if (field && hunt.query === "none") return this.enter(field, choice);
    if (hunt.query === "none") throw new Obstacle(`${request.subject} opens no list when it is clicked`);
    throw this.lacks(request, choice);
  }

  private enter(field: Element, text: string): Move {
    this.hunt.query = text === "" ? "erased" : "typed";
    return { move: "fill", ref: refOf(field), text };
  }

  /** A long list draws only what is in view, and one that filters may do so by values that no one sees. */
  private search(request: Request, list: Element, choice: string): Move {
    const field = this.searchField();
    if (isRearranging()) throw moving(request.subject);
    if (field && this.hunt.query === "none") return this.enter(field, choice);
    const scrolls = (one: Element): boolean => one.scrollHeight > one.clientHeight + 4 && one.clientHeight > 20 && getComputedStyle(one).overflowY !== "visible";
    const panel = [list, ...byCss([list], "div, ul"), parentOf(list) ?? list].find((one) => one !== document.body && scrolls(one));
    if (panel) {
      const before = panel.scrollTop;
      panel.scrollTo({ top: this.hunt.hasScrolled ? before + panel.clientHeight * 0.8 : 0, behavior: "instant" });
      const hasMoved = !this.hunt.hasScrolled || panel.scrollTop > before;
      this.hunt.hasScrolled = true;
      if (hasMoved) throw new Redrawing();
    }
    if (!field || this.hunt.query === "erased" || !isSettled(request)) throw this.lacks(request, choice);
    this.hunt.hasScrolled = false;
    return this.enter(field, "");
  }

  private lacks(request: Request, choice: string): Error {
    const message = `${request.subject} has no option ${quote(choice)}`;
    return isSettled(request) ? new Refusal("failure", message) : new Obstacle(message);
  }

  /** A control may show less than the option did, such as a country's code. */
  private confirm(request: Request, { option, label, shown }: NonNullable<Hunt["clicked"]>): void {
    const now = this.shown();
    const stated = [...this.control.attributes].filter(({ name }) => name.startsWith("data-")).map(({ value }) => value);
    const isShown = [label, this.left[0] ?? label].some((text) => now.toLowerCase().includes(text.toLowerCase()) || stated.includes(text));
    if (isConnected(this.control) && !isShown && now === shown && !(isConnected(option) && isMarked(option))) {
      throw new Obstacle(`${request.subject} did not take the option ${quote(label)}`);
    }
    this.labels.push(label);
    this.left.shift();
    this.hunt = newHunt();
  }

  private finish(request: Request): Move {
    const move = this.tidy();
    const chosen = [...(this.native()?.selectedOptions ?? [])].filter(({ value }) => value !== "");
    if (move.move === "done" && chosen.length > this.labels.length) throw new Obstacle(`${request.subject} keeps an option that was chosen before`);
    return move;
  }

  /** A list that takes several stays open, and may have others chosen. */
  private tidy(): Move {
    const list = isConnected(this.control) ? this.list() : undefined;
    if (!list) return { move: "done" };
    const takesSeveral = matches(list, "[aria-multiselectable=true]");
    const other = byCss([list], "[aria-selected=true], [aria-checked=true]").find((one) => {
      const label = renderedText(one);
      const isWanted = this.labels.some((wanted) => label.includes(wanted));
      return isVisible(one) && label !== "" && !isWanted && !this.unchosen.has(label) && (takesSeveral || this.shown(false).includes(label));
    });
    if (other) {
      this.unchosen.add(renderedText(other));
      return { move: "click", ref: refOf(other) };
    }
    if (list === this.control || this.hasEscaped) return { move: "done" };
    const focused = focusedElement();
    // Escape could close a dialog around the control as well, so it is only for a list that has the focus.
    this.hasEscaped = contains(list, focused) && !this.parts.some((one) => one === focused);
    if (this.hasEscaped) return { move: "press", text: "Escape" };
    if (focused instanceof HTMLElement) focused.blur();
    return { move: "done" };
  }
}

let current: Dropdown | undefined;

export function beginChoosing(control: Element, choices: string[], triesNative = false): void {
  current = new Dropdown(control, choices, triesNative);
}

export async function nextChoosingMove(request: Request): Promise<Move> {
  for (const end = performance.now() + request.limitMs; ; ) {
    try {
      // With no dropdown, the choice has led to another page.
      return await keepTrying({ ...request, ms: Math.min(request.ms, 100) }, () => current?.nextMove(request) ?? { move: "done" });
    } catch (error) {
      if (!(error instanceof Redrawing)) throw error;
      if (performance.now() > end) throw new Obstacle(`the list of ${request.subject} was too long to go through`);
      await nextFrame();
      await nextFrame();
    }
  }
}
