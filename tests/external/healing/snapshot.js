// Runs in the page beside apps/NAME.js, which defines `render(root, state)` and `controls(state)`.

/** Pairs of a label and an element. `label` may give nothing, which leaves the element out. */
function labelled(selector, label) {
  return [...document.querySelectorAll(selector)].map((one, at) => [typeof label === "string" ? label : label(one, at), one]);
}

/** The first group of `pattern` in the element's classes. */
function inClass(element, pattern) {
  return pattern.exec(element.getAttribute("class") ?? "")?.[1];
}

/** `items` as they are, or reversed, without every third, and with look-alikes in the place of some. */
function varied(items, { isChanged }, lookAlikes = {}) {
  if (!isChanged) return items;
  return items.flatMap((item, at) => (item in lookAlikes ? [lookAlikes[item]] : at % 3 === 1 ? [] : [item])).reverse();
}

function pathOf(element) {
  const rank = [...element.parentNode.children].filter((other) => other.localName === element.localName).indexOf(element) + 1;
  return `${element.parentElement ? pathOf(element.parentElement) : ""}/${element.localName}[${rank}]`;
}

function isClickable(element) {
  element.scrollIntoView({ block: "center" });
  const box = element.getBoundingClientRect();
  const isInFront = element.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
  return box.width > 1 && box.height > 1 && isInFront && !element.closest(":disabled,[aria-disabled=true],.disabled");
}

const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

async function takeSnapshot(state) {
  await render(document.getElementById("app"), state);
  await pause(700);
  for (const script of document.querySelectorAll("script,meta[http-equiv]")) script.remove();
  const paths = {};
  for (const [label, element] of controls(state)) {
    if (label && isClickable(element)) (paths[label] ??= []).push(pathOf(element));
  }
  for (const style of document.querySelectorAll("style")) {
    style.textContent = [...(style.sheet?.cssRules ?? [])]
      .map((rule) => rule.cssText)
      .join("\n")
      .replace(/url\("(?!data:)[^)]*\)/g, "none");
  }
  for (const element of document.querySelectorAll("*")) {
    for (const { name } of [...element.attributes]) {
      if (/^(on|src|poster)/.test(name)) element.removeAttribute(name);
    }
    if (element instanceof HTMLInputElement && element.type !== "file" && element.value)
      element.setAttribute("value", element.value);
    if (element instanceof HTMLOptionElement) element.toggleAttribute("selected", element.selected);
  }
  return { html: `<!doctype html>${document.documentElement.outerHTML}`, controls: paths };
}
