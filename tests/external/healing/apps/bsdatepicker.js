// bootstrap-datepicker, in Japanese. The changed page shows the next month.
function render(root, { isChanged }) {
  $(root).datepicker({
    language: "ja",
    todayBtn: true,
    clearBtn: true,
    defaultViewDate: { year: 2024, month: isChanged ? 6 : 5, day: 1 },
  });
}

function controls({ isChanged }) {
  const month = (one) => (isChanged ? 7 : 6) + (one.matches(".old") ? -1 : one.matches(".new") ? 1 : 0);
  return [
    ...labelled("td.day", (one) => `day ${one.textContent} of month ${month(one)}`),
    ...labelled("th:is(.prev,.next,.today,.clear)", (one) => one.className),
    ...labelled(".datepicker-switch", (one) => `title of month ${month(one)}`),
  ];
}
