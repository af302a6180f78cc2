// FullCalendar's month view, in German.
function render(root, state) {
  const days = { Teamrunde: 4, Zahnarzt: 6, "Sprint 14": 12, Inventur: 14, Kundentermin: 19, "Kundentermin Köln": 21, Messe: 27 };
  const events = varied(Object.keys(days), state, { "Sprint 14": "Sprint 15" }).map((title) => ({
    title,
    start: new Date(2024, 2, days[title] ?? 12),
    allDay: true,
    url: "#",
  }));
  const views = state.isNew ? ["dayGridMonth", "timeGridWeek", "timeGridDay", "listMonth"] : ["month", "agendaWeek", "agendaDay", "listMonth"];
  const header = { left: "prevYear,prev,next,nextYear today", center: "title", right: varied(views, state).join() };
  const options = { locale: "de", events, navLinks: true, height: 800 };
  if (state.isNew) new FullCalendar.Calendar(root, { ...options, headerToolbar: header, initialDate: "2024-03-01" }).render();
  else $(root).fullCalendar({ ...options, header, defaultDate: "2024-03-01" });
}

function controls() {
  const views = { dayGridMonth: "month", timeGridWeek: "agendaWeek", timeGridDay: "agendaDay" };
  const action = (one) => inClass(one, /fc-(\w+)-button/);
  const date = (one) => one.closest("[data-date]").dataset.date;
  return [
    ...labelled(".fc-toolbar button", (one) => views[action(one)] ?? action(one)),
    ...labelled("a.fc-event", (one) => `event ${one.textContent.trim()}`),
    // Some of the days, so that they do not crowd out the rest.
    ...labelled("a.fc-day-number,a.fc-daygrid-day-number", (one) => /[16]$/.test(date(one)) && `day ${date(one)}`),
  ];
}
