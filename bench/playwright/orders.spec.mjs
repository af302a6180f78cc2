// The suite of scripts/runner.hag.
import { expect, test } from '@playwright/test';

const size = 20;

async function order(page, customer, quantity) {
  await page.getByLabel('Customer', { exact: true }).fill(customer);
  await page.getByLabel('Quantity', { exact: true }).fill(`${quantity}`);
  await page.getByRole('button', { name: 'Add order', exact: true }).click();
}

test.beforeEach(({ page }) => page.goto('/orders.html?rows=20', { waitUntil: 'domcontentloaded' }));

for (let n = 0; n < size; n++) {
  test(`adds an order of ${n}`, async ({ page }) => {
    await order(page, 'Ada', n + 1);
    await expect(page.getByTestId('total')).toHaveText(`${n + 1}`);
  });
}

for (let n = 0; n < size; n++) {
  test(`adds up three orders from ${n}`, async ({ page }) => {
    for (const customer of ['Ada', 'Grace', 'Edsger']) await order(page, customer, n + 1);
    await expect(page.getByTestId('total')).toHaveText(`${3 * (n + 1)}`);
    await expect(page.getByRole('row')).toHaveCount(23);
  });
}

for (let n = 0; n < size; n++) {
  test(`ships order ${n}`, async ({ page }) => {
    await page.getByRole('button', { name: `Ship order ${n % 20 + 1}`, exact: true }).click();
    await expect(page.getByTestId('total')).toHaveText(`${n % 20 + 1}`);
  });
}
