// The suite of scripts/app.hag.
import { expect, test } from '@playwright/test';

for (let n = 0; n < 20; n++) {
  test(`asks for lamp ${n}`, async ({ page }) => {
    await page.goto('/api.html');
    await page.locator(`[data-path="/lamp${n}.json"]`).click();
    await page.getByRole('button', { name: 'Try it out' }).click();
    await page.getByPlaceholder('colour').fill('green');
    await page.getByRole('button', { name: 'Execute' }).click();
    await expect(page.locator('.request-url pre')).toContainText(`lamp${n}.json?colour=green`);
  });
}
