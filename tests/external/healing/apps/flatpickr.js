// flatpickr with a time, in German. The changed page shows the next month.
function render(root, state) {
  root.innerHTML = "<input>";
  const options = { inline: true, enableTime: true, time_24hr: true, locale: "de" };
  flatpickr(root.firstChild, { ...options, defaultDate: new Date(2024, state.isChanged ? 5 : 4, 10, 9, 30) });
}

function controls() {
  return [
    ...labelled(".flatpickr-day", (one) => one.dateObj.getDate() % 4 === 1 && one.dateObj.toDateString()),
    ...labelled(".flatpickr-prev-month,.flatpickr-next-month", (one) => inClass(one, /(prev|next)/)),
    ...labelled(".cur-year,.flatpickr-hour,.flatpickr-minute", (one) => inClass(one, /(year|hour|minute)/)),
  ];
}
