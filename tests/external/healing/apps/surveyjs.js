// A SurveyJS form, in German.
function render(root, state) {
  const fields = varied(["Vorname", "Nachname", "Adresse 1", "Ort"], state, { "Adresse 1": "Adresse 2" });
  const choices = varied(["Post", "Post Express", "Abholung", "Kurier"], state);
  const elements = [
    ...fields.map((name) => ({ type: "text", name })),
    { type: "radiogroup", name: "Versand", choices },
    { type: "checkbox", name: "Rückversand", choices },
    { type: "comment", name: "Bemerkung" },
  ];
  const pages = [{ elements }, { elements: [{ type: "text", name: "Telefon" }] }];
  const model = new Survey.Model({ locale: "de", showQuestionNumbers: "off", pages });
  $(root).Survey({ model });
}

function controls() {
  const question = (one) => one.closest(".sv_qstn,.sv_q,.sd-question").querySelector("h5").textContent.trim();
  return [
    ...labelled("input[type=text],textarea", question),
    ...labelled("label:has([type=radio],[type=checkbox])", (one) => `${question(one)}: ${one.textContent.trim()}`),
    ...labelled("input[type=button]", (one) => inClass(one, /(next|prev|complete)/)),
  ];
}
