// What a person can see and use on a page, found without any of hag's own code.
(() => {
  const texts = [];
  const controls = [];
  const hasArea = (box) => box.width > 0 && box.height > 0;
  const isShown = (element, box) => {
    if (!hasArea(box) || !element.checkVisibility({ checkVisibilityCSS: true })) return false;
    for (let outer = element; outer && outer !== document.body; outer = outer.parentElement) {
      if (getComputedStyle(outer).overflow === "hidden" && !hasArea(outer.getBoundingClientRect())) return false;
    }
    return true;
  };
  const visit = (node) => {
    if (node instanceof Text && node.data.trim() && node.parentElement?.matches(":not(details:not([open]))")) {
      const range = new Range();
      range.selectNodeContents(node);
      if (isShown(node.parentElement, range.getBoundingClientRect())) texts.push(node.data);
    }
    const isControl =
      node instanceof Element && node.matches("a[href],button,input,select,textarea,summary,[role=button]");
    if (isControl && isShown(node, node.getBoundingClientRect())) {
      const holdsText = node.matches(
        "textarea,input:not([type=checkbox],[type=radio],[type=submit],[type=button],[type=password])",
      );
      controls.push({
        tag: node.localName,
        checked: node.checked === true,
        disabled: node.matches(":disabled"),
        value: holdsText ? node.value : (node.selectedOptions?.[0]?.label.trim() ?? ""),
      });
      node.setAttribute("data-control", controls.length - 1);
    }
    for (const child of [...(node.shadowRoot?.childNodes ?? []), ...node.childNodes]) visit(child);
  };
  visit(document.body);
  return JSON.stringify({ texts, controls });
})();
