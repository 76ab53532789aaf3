import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { ABC, backtest, START, submit, writeScenario } from '../support/backtests';
import { CHROMIUM, openOffline } from '../support/offline-page';
import { tranche } from '../support/processes';
import { scratchFolder } from '../support/scratch';

async function pageData(out) {
  const html = await readFile(join(out, 'report.html'), 'utf8');
  const page = JSON.parse(/id="page">(.*?)<\/script>/.exec(html)[1]);
  const flat = (blocks) => blocks.flatMap((block) => block.blocks ?? block);
  const details = page.blocks.find((block) => block.details).details.map(flat);
  return { ...page, blocks: flat(page.blocks), details };
}

const seriesIn = (blocks, name) => blocks.flatMap(({ series = [] }) => series).find((it) => it.name === name).points;

describe("a report's figures", () => {
  it.each(['demo', 'signals'])("end each portfolio's profit line where positions.csv has it: %s", async (example) => {
    const out = await scratchFolder();
    const { positions } = await backtest(`examples/${example}/scenario.yaml`, out);
    const { blocks } = await pageData(out);
    expect(positions.length).toBeGreaterThan(0);
    for (const name of new Set(positions.map(({ portfolio }) => portfolio))) {
      const net = positions.reduce((sum, row) => sum + (row.portfolio === name ? Number(row.netPnl) : 0), 0);
      expect(seriesIn(blocks, name).values.at(-1)).toBeCloseTo(net, 3);
    }
  });

  it("value an inverse contract's profit in the quote currency, opening position included", async () => {
    const instruments = [{ ...ABC, tickSize: '0.01', lotSize: '1', inverse: true, contractSize: 10, takerFeeBps: 5 }];
    const scenario = { instruments, positions: [{ ...ABC, quantity: '-30' }], commands: [submit('A')] };
    const { path, out } = await writeScenario(scenario, { midAt: (second) => 100 + second / 10 });
    const [{ netPnl, markPrice }] = (await backtest(path, out)).positions;
    expect(seriesIn((await pageData(out)).blocks, 'default').values.at(-1)).toBeCloseTo(+netPnl * +markPrice, 6);
  });

  it('show a short order in detail, from a bounded number of prices, however long the data', async () => {
    const market = { seconds: 30_000, midAt: (second) => 100 + (second % 97) / 100 };
    const { path, out } = await writeScenario({ commands: [submit('A')] }, market);
    await backtest(path, out);
    const { shared, details } = await pageData(out);

    const bids = shared[seriesIn(details[0], 'Bid')];
    expect(bids.times.length).toBeLessThan(2_000);
    expect(bids.values.slice(0, 41)).toEqual(Array.from({ length: 41 }, (_, second) => (9999 + second) / 100));
    const schedule = { times: [0, 10, 20, 30].map((second) => START + 1000 * second), values: [0.25, 0.5, 0.75, 1] };
    expect(seriesIn(details[0], 'Schedule')).toEqual(schedule);
  });
});

describe.skipIf(!CHROMIUM)('in a browser', () => {
  it("a report draws its charts offline, finds one order among many, and keeps users' text as text", async () => {
    const symbol = '</script><img src=x><!--';
    const commands = Array.from({ length: 300 }, (_, n) =>
      submit(`order-${n}`, { symbol, quantity: n + 1, portfolio: '__proto__' }),
    );
    const { path, out } = await writeScenario({ simulator: { refill: 'everySnapshot' }, commands }, { symbol });
    await backtest(path, out);
    const { page, faults } = await openOffline(join(out, 'report.html'));
    const chosen = page.locator('.details h2');

    expect(await chosen.textContent()).toBe(`order-0: buy 1 ${symbol} on sim`);
    expect(await page.locator('tr[tabindex]').count()).toBe(15);
    await page.getByRole('searchbox').first().fill('order-217');
    await page.locator('tr[tabindex]').press('Enter');
    expect(await chosen.textContent()).toContain('order-217: buy 218');

    await page.getByRole('searchbox').first().fill('');
    await page.getByRole('button', { name: 'Order', exact: true }).first().dblclick();
    expect(await page.locator('tr[tabindex] td').first().textContent()).toBe('order-299');

    const picture = () =>
      page
        .locator('.details canvas')
        .first()
        .evaluate((canvas) => canvas.toDataURL());
    const light = await picture();
    await page.emulateMedia({ colorScheme: 'dark' });
    await expect.poll(picture, { timeout: 30_000 }).not.toBe(light);
    expect(await page.locator('canvas').count()).toBe(3);
    expect(await page.locator('img').count()).toBe(0);
    expect(faults).toEqual([]);
  });

  it('a comparison shows a bar for each order', async () => {
    const out = await scratchFolder();
    await tranche(['compare', 'examples/compare.yaml', '--out', out]);
    const { page, faults } = await openOffline(join(out, 'compare.html'));
    await page.locator('canvas').waitFor();
    expect(await page.locator('.bar').count()).toBe(4);
    expect(faults).toEqual([]);
  });
});
