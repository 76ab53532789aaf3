import { openDesk } from '@tranche/testing';
import { describe, expect, it } from 'vitest';
import { ABC, buy, liquidDesk, quote, secondsInto, sent, sizes, START } from './story';

const twap = (parameters: object, fields: object = {}) => buy({ algo: { type: 'twap', ...parameters }, ...fields });
const everyTen = { intervalSeconds: { min: 10, max: 10 } };

describe('twap', () => {
  it('sends even slices from the start, and the last takes the rest', async () => {
    const desk = await liquidDesk();
    await desk.submit(twap({ slices: 3 }));
    await desk.advance(30);
    await desk.restart();
    await desk.advance(30);
    expect(sent(desk)).toEqual(['0: 33 @ 10.02', '20: 33 @ 10.02', '40: 34 @ 10.02']);
    expect((await desk.order('A')).state).toBe('Placed');
  });

  it('keeps jittered slices within their bounds, adds them up, and uses both ends of the interval', async () => {
    const desk = await liquidDesk({ instruments: [{ ...ABC, lotSize: '0.0001' }] });
    await quote(desk, 10, 10.02, 1e7);
    const ids = Array.from({ length: 20 }, (_, index) => `order-${index}`);
    const algo = { slices: 5, sizeJitter: 5000, intervalSeconds: { min: 5, max: 10 } };
    for (const id of ids) await desk.submit(twap(algo, { id, notional: 1_000_000 }));
    await desk.advance(60);

    const notionals = desk.children().map(({ quantity }) => Number(quantity) * 10.02 - 200_000);
    expect(notionals).toHaveLength(100);
    expect(Math.max(...notionals.map(Math.abs))).toBeLessThan(5000.01);
    expect(Math.max(...notionals) - Math.min(...notionals)).toBeGreaterThan(9000);
    const gaps = ids.flatMap((id) => {
      const times = desk.children(id).map(({ sentAt }) => sentAt);
      return times.slice(1).map((time, index) => secondsInto(time, times[index]));
    });
    expect(new Set(gaps)).toEqual(new Set([5, 6, 7, 8, 9, 10]));
    for (const id of ids) expect(Number((await desk.order(id)).remaining)).toBeLessThan(0.0011);
  });

  it('makes fewer slices where the minimum requires it', async () => {
    const desk = await liquidDesk({ instruments: [{ ...ABC, minNotional: 300 }] });
    await desk.submit(twap({ slices: 10 }));
    await desk.advance(60);
    expect(sent(desk)).toEqual(['0: 33 @ 10.02', '20: 33 @ 10.02', '40: 34 @ 10.02']);
  });

  it('rolls unfilled slices forward up to three times a slice, then re-prices and sends the remainder', async () => {
    const desk = await liquidDesk();
    await desk.submit(twap({ slices: 5, ...everyTen }, { peg: 'bid' }));
    await desk.advance(47);
    await quote(desk, 10.01, 10.02);
    await desk.advance(3);
    expect(sizes(desk).slice(0, 4)).toEqual([20, 25, 33, 50]);
    expect(sent(desk).slice(4)).toEqual(['40: 60 @ 10', '45: 40 @ 10', '50: 60 @ 10.01']);
  });

  it('does not let the wait for cancels push its schedule back', async () => {
    const desk = await liquidDesk({ simulator: { latencyMs: 500 } });
    await desk.submit(twap({ slices: 3 }, { peg: 'bid' }));
    await desk.advance(45);
    expect(desk.children().map(({ sentAt }) => secondsInto(sentAt))).toEqual([0, 20.5, 40.5]);
  });

  it.each([
    [4, [0, 10, 20, 30]],
    [13, [0, 13, 23, 33]],
    [27, [0, 27, 37, 47]],
  ])('resumed after %d s, sends at %j', async (resumeAt, times) => {
    const desk = await liquidDesk();
    await desk.submit(twap({ slices: 4, ...everyTen }));
    await desk.pause('A');
    await desk.advance(resumeAt);
    await desk.resume('A');
    await desk.advance(60);
    expect(sent(desk)).toEqual(times.map((time) => `${time}: 25 @ 10.02`));
  });

  it('still finishes in its window when the first book comes late', async () => {
    const desk = await openDesk({ start: START });
    await desk.submit(twap({ slices: 6 }));
    await desk.advance(25);
    await quote(desk, 10, 10.02);
    await desk.advance(35);
    expect(sent(desk)).toEqual([25, 30, 40, 50].map((time) => `${time}: 25 @ 10.02`));
  });

  it('warns when its slices may not fit', async () => {
    const desk = await liquidDesk();
    expect(await desk.submit(twap({ slices: 7, ...everyTen }))).toMatchObject({ warnings: [expect.any(String)] });
  });

  it('takes counts and spans written as strings, in the order and in the settings', async () => {
    const desk = await liquidDesk({ simulator: { latencyMs: '0.5' }, risk: { priceBandPercent: '2.5' } });
    await desk.submit(buy({ durationSeconds: '30', pegOffsetTicks: '1', algo: { type: 'twap', slices: '2' } }));
    await desk.advance(30);
    expect(sent(desk)).toEqual(['0: 50 @ 10.03', '15: 50 @ 10.03']);
    expect(await desk.submit(buy({ id: 'B', durationSeconds: '' }))).toMatchObject({
      error: { field: 'durationSeconds' },
    });
  });
});
