// What a page shows while it waits for an answer.
import { isVisible, matches, select } from "./dom";

const marks = "[aria-busy=true], progress:not([value]), [role=progressbar]:not([aria-valuenow]), :is([class*=spinner i], [class*=skeleton i], .loading, .is-loading):not(body, html)";
const words = /^\s*(please wait|(load|search|fetch|filter|sav|send|submitt|work|process|updat|upload|refresh|delet|generat|calculat|check)ing(\s*$|.{0,30}(…|\.\.\.)\s*$))/i;

/** The visible signs in `root`, itself included. */
export function busySigns(root: Element): Element[] {
  const signs = [...(matches(root, marks) ? [root] : []), ...select(root, marks)];
  const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const { data, parentElement } = texts.currentNode as Text;
    if (parentElement && words.test(data)) signs.push(parentElement);
  }
  return signs.filter(isVisible);
}
