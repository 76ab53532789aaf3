import { pathToFileURL } from 'node:url';
import { onTestFinished } from 'vitest';
import { launchBrowser } from './browser';

export { CHROMIUM } from './browser';

/** Opens a file, and gathers its script errors and whatever else it asks the network for. */
export async function openOffline(path: string) {
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ offline: true });
  const url = pathToFileURL(path).href;
  const faults: string[] = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => faults.push(message.text()));
  page.on('request', (request) => request.url() === url || faults.push(request.url()));
  await page.goto(url);
  return { page, faults };
}
