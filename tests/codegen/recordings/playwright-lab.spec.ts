import { test, expect, type Page } from '@playwright/test';

const TOWN = 'Lima';

async function unlock(page: Page) {
  await page.getByLabel('town').click();
}

test.describe('lab', () => {
  test.beforeEach(async ({ page }) => {
    await page.goto('http://lab.test/index.html');
  });

  test('fields and rows', async ({ page }) => {
    await unlock(page);
    await page.getByRole('textbox', { name: 'Town', exact: true }).pressSequentially(`${TOWN}!`);
    await page.getByLabel('Seats').selectOption('1');
    // The first row is hidden, and counts.
    await page.locator('.drop').nth(1).click();
    await page.getByRole('button', { name: 'Remove' }).nth(1).click()
    await page.getByRole('row')
      .filter({ hasText: 'AdaRemove' })
      .getByRole('button').click()
    await expect(page.locator('.drop')).toHaveCount(3);
    await expect(page.locator('#total')).toHaveText('Total$36');
    await expect(page.getByText('Gone')).not.toBeVisible();
  });

  test('dialogs and tabs', async ({ page }) => {
    page.once('dialog', dialog => dialog.accept());
    await page.getByRole('button', { name: 'Empty the basket' }).click();
    const [popup] = await Promise.all([page.waitForEvent('popup'), page.getByText('Terms').click()]);
    await popup.getByRole('button', { name: /^s/i }).click();
    await page.getByRole('link', { name: 'Home' }).click();
    await expect(popup).toHaveURL('http://lab.test/next.html');
  });
});
