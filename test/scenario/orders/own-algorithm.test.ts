import { Decimal } from '@tranche/contracts';
import { defineAlgorithm, type OrderDesk } from '@tranche/orders';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import * as z from 'zod';
import { Decimal as UsersDecimal } from '../../../apps/library/src/algorithms';
import { ABC, buy, liquidDesk, quote, sent, sizes } from './story';

function deskWith(decide: (desk: OrderDesk) => unknown, more: object = {}, options: object = {}) {
  const mine = defineAlgorithm({
    type: 'mine',
    parameters: z.strictObject({}),
    start: () => 0 as unknown,
    decide,
    ...more,
  });
  return liquidDesk({ algorithms: [mine], ...options });
}

const mine = (fields: object = {}) => buy({ algo: { type: 'mine' }, ...fields });

describe("a user's algorithm", () => {
  it('runs the example, which waits for a tight spread', async () => {
    const example = await import(new URL('../../../examples/custom-algorithm/sniper.mjs', import.meta.url).href);
    const desk = await liquidDesk({ algorithms: [example.default] });
    await desk.submit(buy({ algo: { type: 'sniper', clip: 60, maxSpreadTicks: 1 } }));
    await desk.advance(5);
    await quote(desk, 10, 10.01);
    await desk.advance(5);
    expect(sent(desk)).toEqual(['5: 60 @ 10.01', '6: 40 @ 10.01']);
    expect(await desk.order('A')).toMatchObject({ state: 'Placed', details: { shots: 2 } });
  });

  it('cannot pass the size, leave the grid, or reuse what it has only asked to cancel', async () => {
    const greedy = (desk: OrderDesk) => {
      if (desk.time !== desk.startAt) return;
      for (const amount of [-5, 0, 3, 33.7, 1e9, 1e9]) desk.send(amount);
      desk.cancel();
      desk.send(1e9);
    };
    const desk = await deskWith(
      greedy,
      {},
      { instruments: [{ ...ABC, minQuantity: 5 }], simulator: { latencyMs: 10 } },
    );
    await desk.submit(mine({ peg: 'bid' }));
    expect(sizes(desk)).toEqual([33, 67]);
  });

  it('cannot open while paused, nor close more than it has opened', async () => {
    const tend = (desk: OrderDesk) => {
      if (desk.state !== 'Pause') return;
      desk.send(10);
      desk.leg('close').send(1e9);
    };
    const desk = await deskWith((it) => void (it.totals.filledQuantity === '0' && it.send(30)), { tend });
    await desk.submit(mine());
    await desk.pause('A');
    await desk.advance(200);
    expect(sent(desk)).toEqual(['0: 30 @ 10.02', '0: 30 @ 10']);
  });

  it('cannot change the request through its parameters', async () => {
    const take = (clips) => void clips.shift();
    const desk = await deskWith((it, { clips }) => void (it.time === it.startAt && it.send(clips.shift())), {
      parameters: z.strictObject({ clips: z.array(z.number()) }),
      check: (_, { clips }) => take(clips),
      start: (_, { clips }) => take(clips),
      tend: (_, { clips }) => take(clips),
      ceiling: (_, { clips }) => take(clips),
      hedgeIn: ({ clips }) => take(clips),
      report: ({ clips }) => ({ next: clips.shift() }),
    });
    const algo = { type: 'mine', clips: [100, 20, 30] };
    await desk.submit(mine({ algo }));
    expect(sizes(desk)).toEqual([100]);
    expect(await desk.order('A')).toMatchObject({ algo, details: { next: 100 } });
  });

  it('still ends when it asks to be woken in the past', async () => {
    const desk = await deskWith((it) => it.wakeAt(0));
    await desk.submit(mine({ durationSeconds: 0.05 }));
    await desk.advance(1);
    expect((await desk.order('A')).state).toBe('TimedOut');
  });

  it.each([
    ['throws', () => JSON.parse('{')],
    ['sends NaN', (desk: OrderDesk) => desk.send(NaN)],
    ['waits for a volume of NaN', (desk: OrderDesk) => desk.wakeOnVolume(new Decimal(0).div(0))],
    ['waits for a basis of NaN', (desk) => desk.wakeOn({ on: 'basis', spot: ABC, future: ABC, atMost: 'NaN' })],
    ['waits for an unknown trigger', (desk) => desk.wakeOn({ on: 'trade', instrument: ABC })],
    ['misspells a time in force', (desk) => desk.send(1, { timeInForce: 'IOC' })],
    ['remembers too much', () => 'x'.repeat(20_000)],
    ['is async', async () => 0],
  ])('is paused, with its children cancelled, if it %s; other orders go on', async (_, misbehave) => {
    const desk = await deskWith((it) => {
      if (it.time > it.startAt) return misbehave(it);
      it.send(100);
      return it.wakeAt(it.startAt + 5e6);
    });
    await desk.submit(mine({ peg: 'bid' }));
    await desk.submit(buy({ id: 'B', algo: { type: 'twap', slices: 2 } }));
    await desk.advance(10);
    const expected = { state: 'Pause', workingQuantity: '0', reason: expect.stringContaining('a step failed') };
    expect(await desk.order('A')).toMatchObject(expected);
    await desk.advance(50);
    expect([(await desk.order('A')).state, (await desk.order('B')).state]).toEqual(['TimedOut', 'Placed']);
    expect(desk.alerts).toMatchObject([{ code: 'step_failed', orderId: 'A' }]);
  });

  it.each([1e3, '1e3', 1000n, new Decimal(1000)])('may spell the level of a trigger as %o', async (atLeast) => {
    const desk = await deskWith((it) =>
      it.marketVolume.isZero() ? it.wakeOn({ on: 'volume', instrument: ABC, atLeast }) : void it.send(100),
    );
    await desk.submit(mine());
    await desk.trade({ price: 10, quantity: 999 });
    expect(sizes(desk)).toEqual([]);
    await desk.trade({ price: 10, quantity: 1 });
    expect(sizes(desk)).toEqual([100]);
  });

  it.each([
    ['what JSON cannot hold', 10n, '10'],
    ['an error', new Error('no luck'), 'Error: no luck'],
    ['more than a NATS message takes', 'x'.repeat(2e6), 'x'.repeat(500)],
  ])('is stored as short text when it says %s', async (_, said, text) => {
    const decide = (it) => {
      it.alert(said, said);
      if (it.time > it.startAt) return it.giveUp(said);
      it.waitFor(said);
      it.wakeAt(it.startAt + 1e6);
    };
    const tend = (it) => void (it.state === 'TimedOut' && it.holds(said));
    const desk = await deskWith(decide, { tend, check: (proposal) => proposal.warn(said) });
    expect(await desk.submit(mine())).toMatchObject({ warnings: [text], order: { waitingFor: text } });
    await desk.advance(100);
    expect(await desk.order('A')).toMatchObject({ state: 'TimedOut', reason: text });
    expect(desk.alerts[0]).toMatchObject({ code: text, message: text });
    expect(desk.alerts.at(-1).message).toBe(`Order A has ended and still holds ${text}`);
  });

  it.each([
    ['a bigint', z.coerce.bigint()],
    ['a date', z.coerce.date()],
    ['a Decimal', z.number().transform((clip) => new Decimal(clip))],
  ])('has its submit refused if its schema makes %s, which a restart would not give back', async (_, clip) => {
    const desk = await deskWith(() => 0, { parameters: z.strictObject({ clip }) });
    const refused = await desk.submit(buy({ algo: { type: 'mine', clip: 5 } }));
    expect(refused).toMatchObject({ error: { code: 'invalid_request', field: 'algo.clip' } });
  });

  it.each([
    ['throws', () => JSON.parse('{')],
    ['answers true', () => true],
    ['is async', async () => undefined],
  ])('has its submit refused if its check %s', async (_, check) => {
    const desk = await deskWith(() => 0, { check });
    expect(await desk.submit(mine())).toMatchObject({ error: { code: 'invalid_request', field: 'algo' } });
  });

  it.each(['check', 'hedgeIn', 'start', 'tend', 'decide', 'ceiling', 'report'])(
    'hears the rejection, which would end the process, if its %s is async',
    async (member) => {
      const then = vi.fn();
      const desk = await deskWith(() => 0, { tend: () => 0, [member]: () => ({ then }) });
      await desk.submit(mine({ finishSeconds: 59 }));
      await desk.advance(2);
      expect(then).toHaveBeenCalledWith(undefined, expect.any(Function));
    },
  );

  it('changes the precision of its own decimals alone', async () => {
    const { precision } = UsersDecimal;
    onTestFinished(() => void UsersDecimal.set({ precision }));
    UsersDecimal.set({ precision: 2 });
    const desk = await deskWith((it) => void it.send(new UsersDecimal(123)));
    await desk.submit(mine({ quantity: 123 }));
    expect(await desk.order('A')).toMatchObject({ filledQuantity: '123', filledNotional: '1232.46' });
  });

  it('loses no fill when it throws on the report of one', async () => {
    const desk = await deskWith((it) =>
      it.totals.filledQuantity === '0' ? void it.send(it.children.length ? 0 : 30) : JSON.parse('{'),
    );
    await desk.submit(mine());
    await desk.advance(130);
    expect(await desk.order('A')).toMatchObject({ state: 'TimedOut', filledQuantity: '30', settled: true });
  });

  it('has its submit refused if its first decision throws', async () => {
    const desk = await deskWith(() => JSON.parse('{'));
    expect(await desk.submit(mine())).toMatchObject({ error: { code: 'invalid_request', field: 'algo' } });
    expect(await desk.submit(buy({}))).toMatchObject({ ok: true });
  });

  it('can be terminated although its report throws', async () => {
    const desk = await deskWith(() => 0, { report: () => JSON.parse('{') });
    await desk.submit(mine());
    expect(await desk.terminate('A')).toMatchObject({
      order: { state: 'Terminate', details: { error: expect.any(String) } },
    });
  });
});
