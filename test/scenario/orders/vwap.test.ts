import { describe, expect, it } from 'vitest';
import { at, buy, liquidDesk, sent, sizes } from './story';

/** Weights for the minutes from `firstMinute` of the UTC day on. */
function profiles(given: number[], firstMinute = 15 * 60) {
  const weights = new Array<number>(1440).fill(0);
  given.forEach((weight, index) => (weights[(firstMinute + index) % 1440] = weight));
  return [{ venue: 'sim', symbol: 'ABC', timezone: 'UTC', weights }];
}

const vwap = (minutes: number, fields: object = {}, parameters: object = {}) =>
  buy({ durationSeconds: minutes * 60, algo: { type: 'vwap', ...parameters }, ...fields });

describe('vwap', () => {
  it('follows the profile across midnight, and skips minutes with no weight', async () => {
    const start = '2026-03-02T23:58:00Z';
    const desk = await liquidDesk({ start, profiles: profiles([0.1, 0, 0.2, 0.7, 0, 50], 1438) });
    await desk.submit(vwap(5));
    await desk.advance(300);
    expect(sent(desk, start)).toEqual(['0: 10 @ 10.02', '120: 20 @ 10.02', '180: 70 @ 10.02']);
  });

  it('spreads fewer lots than minutes over the whole window', async () => {
    const desk = await liquidDesk();
    await desk.submit(vwap(9, { quantity: 3 }, { profile: 'flat' }));
    await desk.advance(540);
    expect(sent(desk)).toEqual([120, 300, 480].map((time) => `${time}: 1 @ 10.02`));
  });

  it('gives a minute that the window cuts its part', async () => {
    const desk = await liquidDesk();
    await desk.submit(vwap(2, { startTime: at(30) }, { profile: 'flat' }));
    await desk.advance(150);
    expect(sent(desk)).toEqual(['30: 25 @ 10.02', '60: 50 @ 10.02', '120: 25 @ 10.02']);
  });

  it('rolls an unfilled slice into those that are left', async () => {
    const desk = await liquidDesk({ profiles: profiles([2, 1, 1]) });
    await desk.submit(vwap(3, { peg: 'bid' }));
    await desk.advance(180);
    expect(sizes(desk)).toEqual([50, 50, 100]);
  });

  it('spreads the minutes of a pause over those that are left', async () => {
    const desk = await liquidDesk({ profiles: profiles([1, 5, 0, 1, 3]) });
    await desk.submit(vwap(5));
    await desk.pause('A');
    await desk.advance(130);
    await desk.resume('A');
    await desk.advance(170);
    expect(sent(desk)).toEqual(['0: 10 @ 10.02', '180: 22 @ 10.02', '240: 68 @ 10.02']);
  });

  it('plans afresh when its end is moved', async () => {
    const desk = await liquidDesk();
    await desk.submit(vwap(2, {}, { profile: 'flat' }));
    await desk.advance(10);
    await desk.amend('A', { endTime: at(180) });
    await desk.advance(170);
    expect(sizes(desk)).toEqual([50, 25, 25]);
  });

  it('stays under maxParticipation', async () => {
    const desk = await liquidDesk();
    await desk.submit(vwap(2, {}, { profile: 'flat', maxParticipation: 0.1 }));
    await desk.trade({ price: 10.01, quantity: 200 });
    await desk.advance(62);
    await desk.trade({ price: 10.01, quantity: 300 });
    await desk.advance(58);
    expect(sent(desk)).toEqual(['60: 20 @ 10.02', '65: 30 @ 10.02']);
  });

  it('refuses a window with no weight', async () => {
    const desk = await liquidDesk({ profiles: profiles([0, 0, 1]) });
    expect(await desk.submit(vwap(2))).toMatchObject({ error: { field: 'algo.profile' } });
  });
});
