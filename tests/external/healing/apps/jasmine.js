// Jasmine's HTML report of a run that passes.
async function render(root, state) {
  const core = jasmineRequire.core(jasmineRequire);
  jasmineRequire.html(core);
  const env = core.getEnv();
  const reporter = new core.HtmlReporter({
    env,
    getContainer: () => root,
    createElement: (tag) => document.createElement(tag),
    createTextNode: (text) => document.createTextNode(text),
    addToExistingQueryString: (key, value) => `?${key}=${encodeURIComponent(value)}`,
    timer: new core.Timer(),
  });
  env.configure?.({ random: false });
  env.addReporter(reporter);
  reporter.initialize();
  for (const suite of varied(["Cart", "Cart totals", "Invoice 12"], state, { "Invoice 12": "Invoice 21" })) {
    env.describe(suite, () => {
      for (const spec of varied(["adds an item", "adds an item twice", "starts empty", "rounds"], state))
        env.it(spec, () => env.expect(1).toBe(1));
    });
  }
  await env.execute();
}

function controls() {
  return [
    ...labelled(".jasmine-summary a", (one) => new URL(one.href).searchParams.get("spec")),
    ...labelled(".jasmine-trigger", "options"),
    ...labelled("a.jasmine-title", "home page"),
  ];
}
