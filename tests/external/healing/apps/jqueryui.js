// jQuery UI's tabs, accordion, spinner, calendar and dialog. The changed page shows the next month.
function render(root, state) {
  const tabs = varied(["Stock", "Stock history", "Order 12", "Notes"], state, { "Order 12": "Order 21" });
  root.innerHTML = `<div id=tabs><ul>${tabs.map((one, at) => `<li><a href=#tab-${at}>${one}</a>`).join("")}</ul>
    ${tabs.map((_, at) => `<div id=tab-${at}></div>`).join("")}</div>
    <div id=parts>${tabs.map((one) => `<h3>About ${one}</h3><div></div>`).join("")}</div>
    <label>Amount <input id=amount value=3></label><div id=calendar></div><div id=ask title="Discard the draft?"></div>`;
  $("#tabs").tabs();
  $("#parts").accordion();
  $("#amount").spinner();
  $("#calendar").datepicker({ defaultDate: new Date(2024, state.isChanged ? 5 : 4, 10) });
  const buttons = Object.fromEntries(varied(["Discard", "Keep", "Keep a copy"], state).map((one) => [one, () => {}]));
  $("#ask").dialog({ buttons, position: { my: "right bottom", at: "right bottom" } });
}

function controls() {
  return [
    ...labelled(".ui-tabs-anchor,.ui-accordion-header,.ui-dialog-buttonset button", (one) => one.textContent),
    ...labelled(".ui-spinner-button", (one) => inClass(one, /spinner-(up|down)/)),
    ...labelled("#amount", "amount"),
    ...labelled(".ui-datepicker-prev,.ui-datepicker-next", (one) => one.dataset.handler),
    ...labelled("td a", (one) => one.textContent % 6 === 1 && `${one.textContent} of ${one.parentNode.dataset.month}`),
    ...labelled(".ui-dialog-titlebar-close", "close"),
  ];
}
