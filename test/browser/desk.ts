import type { Browser, Page } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';

export const eventually = <Value>(read: () => Promise<Value>) => expect.poll(read, { timeout: 60_000, interval: 50 });

/** A tab that fails its test on a script error, a breach of the page's policy, or a request to another host. */
export async function openConsole(browser: Browser, url: string): Promise<Page> {
  const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
  const faults: string[] = [];
  page.setDefaultTimeout(60_000);
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => /Content Security|Trusted/.test(message.text()) && faults.push(message.text()));
  page.on('request', (request) => new URL(request.url()).host === new URL(url).host || faults.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);
  return page;
}

export const rowsOf = (page: Page, table: string) =>
  page.getByRole('grid', { name: table, exact: true }).locator('[role=row]:not(.head)');

export const shows = (page: Page, table: string, text: string | RegExp) =>
  rowsOf(page, table).filter({ hasText: text }).first().waitFor();

export const litState = (page: Page) => page.locator('.machine [aria-current=true]').getAttribute('aria-label');

export const litTransition = (page: Page) => page.locator('.machine .arrow.latest').getAttribute('aria-label');

export const connected = (page: Page) => page.getByRole('status').filter({ hasText: 'Live' }).waitFor();

export async function fillIn(page: Page, fields: Record<string, string>): Promise<void> {
  for (const [label, text] of Object.entries(fields))
    await page.getByRole('dialog').getByLabel(label, { exact: true }).fill(text);
}

export async function confirm(page: Page): Promise<void> {
  await page.getByRole('dialog').waitFor();
  await page.keyboard.press('Enter');
  // By tag: a dialog loses its role a frame before the page lets go of it.
  await page.locator('dialog').waitFor({ state: 'detached' });
}

/** Each field that is marked as wrong, with what is written under it. */
export const fieldErrors = (page: Page) =>
  page
    .locator('.field:has([aria-invalid=true])')
    .evaluateAll((fields) =>
      fields.map(
        (field) => `${field.querySelector('label')!.textContent}: ${field.querySelector('small')!.textContent}`,
      ),
    );
