// Bootstrap's date and time picker and its successor Tempus Dominus. The changed page shows the next month.
function render(root, state) {
  const date = new Date(2024, state.isChanged ? 5 : 4, 10, 9, 30);
  root.style.width = "600px";
  if (state.isNew) {
    const display = { inline: true, sideBySide: true, theme: "light", buttons: { today: true, clear: true } };
    new tempusDominus.TempusDominus(root, { defaultDate: date, viewDate: date, display });
  } else {
    $(root).datetimepicker({ defaultDate: date, inline: true, sideBySide: true, showTodayButton: true, showClear: true });
  }
}

function controls(state) {
  const day = (one) =>
    !one.matches(".old,.new") && one.textContent % 4 === 1 && `${one.textContent} ${state.isChanged ? "June" : "May"}`;
  return labelled("[data-action]", (one) => (one.dataset.action === "selectDay" ? day(one) : one.dataset.action));
}
