// Playwright Test's defaults, but for the browser and the site. Without fullyParallel, one file gets one worker.
export default {
  fullyParallel: true,
  outputDir: '../../build/playwright-results',
  use: { baseURL: process.env.BENCH_BASE, launchOptions: { executablePath: process.env.BENCH_BROWSER } },
};
