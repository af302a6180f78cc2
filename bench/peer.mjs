// Runs one workload of scripts/ with one peer: node peer.mjs PEER WORKLOAD BASE BROWSER [WORKERS]
import assert from 'node:assert';
import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';

const [peer, workload, base, executablePath, workers] = process.argv.slice(2);
const require = createRequire(import.meta.url);
const args = process.getuid() === 0 ? ['--no-sandbox'] : [];

const peers = {
  async playwright() {
    const browser = await require('playwright-core').chromium.launch({ executablePath, args });
    return {
      close: () => browser.close(),
      newContext: () => browser.newContext(),
      async open(url) {
        const context = await browser.newContext(), page = await context.newPage();
        await page.goto(url);
        return {
          fill: (label, text) => page.getByLabel(label, { exact: true }).fill(text),
          click: name => page.getByRole('button', { name, exact: true }).click(),
          total: () => page.getByTestId('total').textContent(),
          close: () => context.close(),
        };
      },
    };
  },

  async puppeteer() {
    const browser = await require('puppeteer-core').launch({ executablePath, args, headless: 'shell' });
    return {
      close: () => browser.close(),
      async open(url) {
        const context = await browser.createBrowserContext(), page = await context.newPage();
        await page.goto(url);
        const byRole = (role, name) => page.locator(`::-p-aria([name="${name}"][role="${role}"])`);
        return {
          fill: (label, text) => byRole('textbox', label).fill(text),
          click: name => byRole('button', name).click(),
          total: () => page.$eval('output', element => element.textContent),
          close: () => context.close(),
        };
      },
    };
  },

  // Not a product: bare protocol messages with real input, no waiting and no checks.
  async floor() {
    const profile = mkdtempSync(`${tmpdir()}/floor-`);
    const flags = ['--remote-debugging-pipe', '--disable-gpu', '--disable-background-networking', '--no-first-run'];
    const child = spawn(executablePath, [...args, ...flags, `--user-data-dir=${profile}`],
      { stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'] });
    const waiting = new Map();
    let lastId = 0, unread = '';
    child.stdio[4].on('data', chunk => {
      const messages = (unread + chunk).split('\0');
      unread = messages.pop();
      for (const message of messages.map(JSON.parse)) waiting.get(message.id ?? message.method)?.(message.result);
    });
    const next = key => new Promise(resolve => waiting.set(key, resolve));
    const send = (method, params, sessionId) => {
      child.stdio[3].write(JSON.stringify({ id: ++lastId, method, params, sessionId }) + '\0');
      return next(lastId);
    };
    return {
      async close() {
        send('Browser.close');
        await new Promise(resolve => child.on('exit', resolve));
        rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
      },
      async open(url) {
        const context = await send('Target.createBrowserContext');
        const { targetId } = await send('Target.createTarget', { url: 'about:blank', width: 1280, height: 720, ...context });
        const { sessionId } = await send('Target.attachToTarget', { targetId, flatten: true });
        const call = (method, params) => send(method, params, sessionId);
        const evaluate = async expression => (await call('Runtime.evaluate', { expression, returnByValue: true })).result.value;
        await call('Page.enable');
        await Promise.all([next('Page.loadEventFired'), call('Page.navigate', { url })]);
        return {
          async fill(label, text) {
            await evaluate(`document.forms[0].${label.toLowerCase()}.focus()`);
            await call('Input.insertText', { text });
          },
          async click(name) {
            const point = await evaluate(`{
              const button = [...document.querySelectorAll('button')].find(b => b.textContent === '${name}');
              button.scrollIntoViewIfNeeded();
              const box = button.getBoundingClientRect();
              ({ x: box.x + box.width / 2, y: box.y + box.height / 2 }) }`);
            await Promise.all(['mousePressed', 'mouseReleased'].map(type =>
              call('Input.dispatchMouseEvent', { type, button: 'left', clickCount: 1, ...point })));
          },
          total: () => evaluate(`document.querySelector('output').textContent`),
          close: () => send('Target.disposeBrowserContext', context),
        };
      },
    };
  },
};

async function expectTotal(page, wanted) {
  const total = await page.total();
  if (total !== String(wanted)) throw new Error(`total is ${total}, not ${wanted}`);
}

async function addOrder(page, customer, quantity) {
  await page.fill('Customer', customer);
  await page.fill('Quantity', String(quantity));
  await page.click('Add order');
}

const workloads = {
  async cold(browser) {
    const page = await browser.open(`${base}/orders.html?rows=1`);
    await page.click('Ship order 1');
    await expectTotal(page, 1);
  },
  async form(browser) {
    const page = await browser.open(`${base}/orders.html`);
    for (let n = 1; n <= 100; n++) await addOrder(page, `Customer ${n}`, n);
    await expectTotal(page, 5050);
  },
  async large(browser) {
    const page = await browser.open(`${base}/orders.html?rows=2000`);
    for (let n = 1; n <= 30; n++) await page.click(`Ship order ${n * 60}`);
    await expectTotal(page, 27900);
  },
  async suite(browser) {
    for (let n = 1; n <= 20; n++) {
      const page = await browser.open(`${base}/orders.html`);
      await addOrder(page, 'Ada', n);
      await expectTotal(page, n);
      await page.close();
    }
  },

  // These two are for Playwright alone.
  async rows(browser) {
    const page = await (await browser.newContext()).newPage();
    await page.goto(`${base}/prices.html?rows=5000`);
    const rows = await page.locator('tbody tr').evaluateAll(all => all.map(row => {
      const text = name => row.querySelector(`.${name}`).innerText;
      const link = row.querySelector('a').getAttribute('href');
      return { name: text('name'), city: text('city'), price: Number(text('price').slice(1)), stock: text('stock'), link };
    }));
    assert.equal(rows.reduce((total, row) => total + row.price, 0), 12_500_000);
  },
  async scrape(browser) {
    const context = await browser.newContext();
    const pages = await Promise.all(Array.from({ length: Number(workers) }, () => context.newPage()));
    await pages[0].goto(`${base}/catalogue.html`);
    const links = await pages[0].locator('a.product').evaluateAll(all => all.map(link => link.href));
    const queue = links.entries(), rows = [];
    await Promise.all(pages.map(async page => {
      for (const [at, link] of queue) {
        await page.goto(link, { waitUntil: 'domcontentloaded' });
        const text = selector => page.locator(selector).innerText();
        rows[at] = { name: await text('h1'), price: Number((await text('.price')).slice(1)), sku: await text('.sku') };
      }
    }));
    assert.equal(rows.length, 500);
    console.log(JSON.stringify(rows));
  },
};

const browser = await peers[peer]();
try { await workloads[workload](browser); } finally { await browser.close(); }
