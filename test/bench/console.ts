import { setTimeout as delay } from 'node:timers/promises';
import type { Page } from 'playwright-core';
import { CHROMIUM, launchBrowser } from '../support/browser';
import { writeQuietMarket } from '../support/quiet-market';
import { AT_ONCE, inParallel } from './command-load';
import { waitingTwap } from './commands';
import { command, startSingle, type LiveSystem } from './live-system';
import { median, percentile, type Measurement, type Workload } from './measurement';

const UPDATES_A_SECOND = 1_000;
const VISITS = 3;
const CHANGES = 100;
const WATCHED = 'watched';

// Runs in the page. A timer that is set in an animation frame fires once that frame has been painted.
const INSTRUMENTS = `
  window.painted = (isShown) => new Promise((resolve) => {
    const look = () => isShown() ? setTimeout(() => resolve(performance.now())) : requestAnimationFrame(look);
    requestAnimationFrame(look);
  });
  const rows = document.getElementsByClassName('pickable');
  window.firstRow = () => rows[0]?.children[1]?.textContent ?? '';
  window.firstPaint = painted(firstRow);
  window.allLoaded = painted(() => document.querySelector('.link.live'));`;

/** Pauses and resumes the orders in turn at a steady rate. Stopping it gives the rate that was acknowledged. */
function startUpdates({ connection }: LiveSystem, orders: number): () => Promise<number> {
  const startedAt = performance.now();
  const pending = new Set<Promise<unknown>>();
  let sent = 0;
  const timer = setInterval(() => {
    const due = ((performance.now() - startedAt) * UPDATES_A_SECOND) / 1_000;
    for (; sent < due && pending.size < AT_ONCE; sent++) {
      const name = Math.floor(sent / orders) % 2 === 0 ? 'order.pause' : 'order.resume';
      const reply = command(connection, name, { id: `order-${sent % orders}` }).then(() => pending.delete(reply));
      pending.add(reply);
    }
  }, 10);
  return async () => {
    clearInterval(timer);
    await Promise.all(pending);
    return sent / ((performance.now() - startedAt) / 1_000);
  };
}

/** From before a command is sent until its new state has been painted in the top row. */
async function changeMs(page: Page, { connection }: LiveSystem, index: number): Promise<number> {
  const [name, state] = index % 2 === 0 ? ['order.pause', 'Pause'] : ['order.resume', 'Placing'];
  await page.evaluate(`void (window.shown = painted(() => firstRow().startsWith('${WATCHED}${state}')))`);
  const sentAt = Date.now();
  await command(connection, name, { id: WATCHED });
  return (await page.evaluate<number>('shown.then(() => Date.now())')) - sentAt;
}

/** A blotter of live orders that change all the time, in a browser on the node's own machine. */
export async function benchConsole({ scale, directory }: Workload): Promise<Measurement[]> {
  const orders = 1_000 * scale;
  const row = (name: string, value: number, unit = 'ms'): Measurement => ({
    name,
    size: `${orders} orders`,
    value,
    unit,
  });
  if (!CHROMIUM) return [{ ...row('first paint', NaN), note: 'needs Chromium' }];
  const system = await startSingle(await writeQuietMarket(directory), directory);
  const browser = await launchBrowser();
  try {
    const submit = (id: string) => command(system.connection, 'order.submit', waitingTwap(id));
    await inParallel(orders, AT_ONCE, (index) => submit(`order-${index}`));
    await delay(1_000);
    await submit(WATCHED);
    const stopUpdates = startUpdates(system, orders);
    const [firstPaints, loads, changes]: number[][] = [[], [], []];
    // Each visit has an empty cache, and finds the node with no other browser.
    for (let visit = 1; visit <= VISITS; visit++) {
      const page = await browser.newPage({ viewport: { width: 1920, height: 1080 } });
      await page.addInitScript(INSTRUMENTS);
      // Closing the last tab and starting this one are no part of the page's time.
      await delay(1_000);
      await page.goto(system.nodes[0]!.httpUrl);
      firstPaints.push(await page.evaluate('firstPaint'));
      loads.push(await page.evaluate('allLoaded'));
      await page.getByText(`${(orders + 1).toLocaleString('en-US')} orders`, { exact: true }).waitFor();
      while (visit === VISITS && changes.length < CHANGES) changes.push(await changeMs(page, system, changes.length));
      await page.close();
    }
    return [
      row('updates', await stopUpdates(), 'updates/s'),
      row('first paint of the blotter', median(firstPaints)),
      row('every order loaded', median(loads)),
      row('from a command to its paint, p50', median(changes)),
      row('from a command to its paint, p95', percentile(changes, 0.95)),
    ];
  } finally {
    await browser.close();
    await system.stop();
  }
}
