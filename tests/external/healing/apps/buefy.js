// A customer form made of Buefy's components, in Portuguese.
function render(root, state) {
  const data = {
    tabs: varied(["Dados", "Faturas", "Faturas pagas", "Histórico"], state),
    fields: varied(["Nome", "Apelido", "Telefone", "Morada de entrega"], state, { "Morada de entrega": "Morada fiscal" }),
    plans: varied(["Mensal", "Trimestral", "Anual"], state),
    notices: varied(["Novidades", "Promoções", "Lembretes"], state),
    tags: varied(["Lisboa", "Porto", "Loja 12", "Braga"], state, { "Loja 12": "Loja 21" }),
  };
  const template = `<section class="section">
    <b-tabs><b-tab-item v-for="one in tabs" :key="one" :label="one"/></b-tabs>
    <b-field v-for="one in fields" :key="one" :label="one"><b-input/></b-field>
    <div class="block"><b-radio v-for="one in plans" :key="one" name="plano" :native-value="one">{{ one }}</b-radio></div>
    <div class="block"><b-switch v-for="one in notices" :key="one">{{ one }}</b-switch></div>
    <b-field label="Etiquetas"><b-taginput :value="tags"/></b-field>
    <b-field label="Licenças"><b-numberinput :value="3"/></b-field>
    <div class="buttons"><b-button type="is-primary">Guardar</b-button><b-button>Cancelar</b-button></div>
    <b-pagination :total="80" :current="2"/></section>`;
  new Vue({ el: root.appendChild(document.createElement("div")), data, template });
}

function controls() {
  const text = (one) => one.textContent.trim();
  const field = (one) => text(one.closest(".section > .field").querySelector(".label"));
  return [
    ...labelled(".tabs a", (one) => `tab ${text(one)}`),
    ...labelled("input.input", (one) => `field ${field(one)}`),
    ...labelled(".b-radio,.switch", (one) => `choose ${text(one)}`),
    ...labelled(".tag .delete", (one) => `untag ${text(one.parentNode)}`),
    ...labelled(".b-numberinput .mdi", (one) => inClass(one, /mdi-(minus|plus)/)).map(([label, one]) => [label, one.closest("button")]),
    ...labelled(".buttons button", text),
    ...labelled(".pagination-list a", (one) => `page ${text(one)}`),
    ...labelled(".pagination-previous,.pagination-next", (one) => inClass(one, /-(previous|next)/)),
  ];
}
