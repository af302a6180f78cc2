// Air Datepicker, in Russian. The changed page shows the next month.
function render(root, { isNew, isChanged }) {
  const startDate = new Date(2024, isChanged ? 6 : 5, 1);
  if (isNew) new AirDatepicker(root, { inline: true, startDate, showOtherMonths: false, buttons: ["today", "clear"] });
  else $(root).datepicker({ inline: true, startDate, showOtherMonths: false, todayButton: true, clearButton: true });
}

function controls({ isChanged }) {
  return [
    ...labelled("[data-date]:not(.-other-month-)", ({ dataset }) => `day ${dataset.date} of month ${Number(dataset.month) + 1}`),
    ...labelled("[class*=nav--action]", (one) => one.dataset.action),
    ...labelled("[class*=nav--title]", `title of ${isChanged ? "July" : "June"}`),
    ...labelled(".datepicker--button,.air-datepicker-button", (one) => one.textContent),
  ];
}
