// Date Range Picker, in Portuguese. The changed page begins a month later.
function render(root, state) {
  root.innerHTML = "<input>";
  const month = state.isChanged ? 5 : 4;
  const ranges = Object.fromEntries(
    varied(["Hoje", "Ontem", "Últimos 7 dias", "Este mês"], state, { "Últimos 7 dias": "Últimos 70 dias" }).map((name, at) => [
      name,
      [moment([2023, at, 1]), moment([2023, at, 2])],
    ]),
  );
  $("input")
    .daterangepicker({
      startDate: moment([2024, month, 10]),
      endDate: moment([2024, month, 12]),
      ranges,
      alwaysShowCalendars: true,
      locale: { applyLabel: "Aplicar", cancelLabel: "Cancelar" },
    })
    .data("daterangepicker")
    .show();
}

function controls() {
  return [
    ...labelled(
      "td.available:not(.off)",
      (one) => one.textContent % 4 === 1 && `${one.textContent} ${one.closest("table").querySelector(".month").textContent}`,
    ),
    ...labelled(".ranges li,.applyBtn,.cancelBtn", (one) => one.textContent),
    ...labelled("th.prev,th.next", (one) => inClass(one, /(prev|next)/)),
  ];
}
