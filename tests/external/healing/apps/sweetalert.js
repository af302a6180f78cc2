// A SweetAlert2 dialog with a choice in it.
function render(_, state) {
  const plans = varied(["Basic", "Basic plus", "Team 10", "Pro"], state, { "Team 10": "Team 100" });
  const options = {
    title: "Change plan",
    input: "radio",
    inputOptions: Object.fromEntries(plans.map((plan) => [plan, plan])),
    showCloseButton: true,
    showCancelButton: !state.isChanged,
  };
  if (state.isNew) Swal.fire({ ...options, animation: false });
  else swal({ ...options, animation: false });
}

function controls() {
  return [
    ...labelled(".swal2-radio input", (one) => one.value),
    ...labelled("button", (one) => inClass(one, /swal2-(confirm|cancel|close)/)),
  ];
}
