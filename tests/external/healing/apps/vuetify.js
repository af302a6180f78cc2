// A list page made of Vuetify's components, in Spanish.
function render(root, state) {
  const names = varied(["Tuerca", "Tuerca M8", "Pedido 1043", "Bisagra", "Muelle", "Taco"], state, { "Pedido 1043": "Pedido 1034" });
  const data = {
    items: names.map((name) => ({ name })),
    headers: [
      { text: "Nombre", value: "name" },
      { text: "Acciones", value: "actions", sortable: false },
    ],
    tabs: varied(["Resumen", "Existencias", "Existencias bajas", "Ajustes"], state),
    tags: varied(["Norte", "Norte 2", "Sur"], state),
  };
  const actions = `<v-btn small class="does-editar">Editar</v-btn><v-btn icon class="does-borrar"><v-icon>delete</v-icon></v-btn>`;
  const table = state.isNew
    ? `<v-data-table :headers="headers" :items="items" item-key="name" show-select><template #item.actions>${actions}</template></v-data-table>`
    : `<v-data-table :headers="headers" :items="items" item-key="name" select-all :rows-per-page-items="[10]"><template #items="{item}">
        <td><v-checkbox hide-details/></td><td>{{ item.name }}</td><td>${actions}</td></template></v-data-table>`;
  const template = `<v-app><v-tabs><v-tab v-for="one in tabs" :key="one">{{ one }}</v-tab></v-tabs>
    <v-text-field label="Buscar"/><div><v-chip v-for="one in tags" :key="one" close><b>{{ one }}</b></v-chip></div>
    ${table}<v-pagination :value="2" :length="4"/></v-app>`;
  const vuetify = state.isNew ? new Vuetify({ icons: { iconfont: "md" } }) : undefined;
  new Vue({ el: root.appendChild(document.createElement("div")), data, template, vuetify });
}

function controls() {
  const text = (one) => one.textContent.trim();
  const row = (one) => text(one.closest("tr").cells[1]);
  return [
    ...labelled(".v-tab,.v-tabs__item", (one) => `tab ${text(one)}`),
    ...labelled(".v-text-field:not(.v-select) input", "search"),
    ...labelled(".v-chip__close", (one) => `untag ${text(one.closest(".v-chip").querySelector("b"))}`),
    ...labelled("tbody .v-input--selection-controls__input", (one) => `${row(one)}: select`),
    ...labelled("tbody .v-btn", (one) => `${row(one)}: ${inClass(one, /does-(\w+)/)}`),
    ...labelled(".v-pagination__item", (one) => `page ${text(one)}`),
    ...labelled(".v-pagination__navigation", (_, at) => ["previous", "next"][at]),
  ];
}
