// usage: storage_state.mjs BROWSER URL save|load FILE. Visits the page with Playwright, and prints its heading.
import { chromium } from "@playwright/test";

const [executablePath, url, direction, path] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath });
const context = await browser.newContext(direction === "load" ? { storageState: path } : {});
const page = await context.newPage();
await page.goto(url);
console.log(await page.textContent("h1"));
if (direction === "save") await context.storageState({ path, indexedDB: true });
await browser.close();
