// Swagger UI's list of operations.
async function render(root, state) {
  const operations = {
    "get /orders": "List orders",
    "post /orders": "Create an order",
    "get /orders/{id}": "Read an order",
    "put /orders/{id}": "Replace an order",
    "delete /orders/{id}": "Cancel an order",
    "get /customers": "List customers",
    "post /customers": "Create a customer",
    "get /invoices": "List invoices",
    "get /customers/{id}": "Read a customer",
  };
  const paths = {};
  for (const operation of varied(Object.keys(operations), state, { "get /orders/{id}": "get /orders/{id}/items" })) {
    const [method, path] = operation.split(" ");
    const summary = operations[operation] ?? "List the items of an order";
    (paths[path] ??= {})[method] = { summary, tags: [path.split("/")[1]], responses: { 200: { description: "OK" } } };
  }
  const spec = {
    openapi: "3.0.0",
    info: { title: "Shop", version: "1.0", termsOfService: "https://example.com/terms", contact: { email: "api@example.com" } },
    servers: [{ url: "https://example.com/v1" }, { url: "https://example.com/test" }],
    security: [{ key: [] }],
    components: { securitySchemes: { key: { type: "apiKey", in: "header", name: "Key" } } },
    paths,
  };
  SwaggerUIBundle({ domNode: root, spec, filter: true, validatorUrl: null });
  await pause(1000);
}

function controls() {
  const operation = (one) => {
    const part = (name) => one.closest(".opblock").querySelector(`.opblock-summary-${name}`).textContent;
    return `${part("method")} ${part("path").replaceAll("\u200b", "")}`;
  };
  return [
    ...labelled(".opblock-summary-method", (one) => `open ${operation(one)}`),
    ...labelled(".opblock-summary-control,.opblock-control-arrow", (one) => `open ${operation(one)}`),
    ...labelled(".authorization__btn", (one) => `authorize ${operation(one)}`),
    ...labelled(".expand-operation", (one) => `fold ${one.closest(".opblock-tag").querySelector("a").textContent}`),
    ...labelled(".auth-wrapper .authorize", "authorize"),
    ...labelled(".servers select", "server"),
    ...labelled(".operation-filter-input", "filter"),
    ...labelled(".info a", (one) => `link ${one.href}`),
  ];
}
