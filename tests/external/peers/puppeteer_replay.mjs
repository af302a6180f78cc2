// Runs a flow from Chrome's Recorder with Chrome's own player. The arguments are the flow's file and the browser.
import { readFileSync } from "node:fs";
import { createRunner, parse, PuppeteerRunnerExtension } from "@puppeteer/replay";
import puppeteer from "puppeteer-core";

const [file, executablePath] = process.argv.slice(2);
const browser = await puppeteer.launch({ executablePath, headless: "shell", pipe: true, args: ["--no-sandbox"] });
try {
  const player = new PuppeteerRunnerExtension(browser, await browser.newPage(), { timeout: 20_000 });
  await (await createRunner(parse(JSON.parse(readFileSync(file, "utf8"))), player)).run();
} finally {
  await browser.close();
}
