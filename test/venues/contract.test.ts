import { SECOND } from '@tranche/contracts';
import { describe, expect, it } from 'vitest';
import { simulatorRig, START, type RigOptions } from '../support/simulator-rig';
import { fixRig, soon } from './fix/fix-rig';
import { hasGo } from './fix/quickfix';
import { leavesOf, TestBroker } from './fix/test-broker';

// Both venues face the same market: 100 offered at 10.02, and a bid of 9.90.
const OFFER = { price: 10.02, size: 100 };

async function simulator(options?: RigOptions) {
  const rig = simulatorRig(options);
  rig.book([[9.9, 100]], [[OFFER.price, OFFER.size]]);
  return {
    ...rig,
    restart: async () => rig.venue.restart(),
    /** Someone sells this much to our resting child. */
    hit: (_id: string, quantity: number) => rig.trade(9.95, quantity),
  };
}

async function quickFix(options?: RigOptions) {
  const broker = await TestBroker.start();
  let offered = OFFER.size;
  broker.onOrder = (order) => {
    const { 18: instruction, 44: price, 54: side, 59: timeInForce } = order.request;
    const crosses = side === '1' && Number(price) >= OFFER.price;
    if (crosses && instruction === '6') return broker.reject(order, 'it would take liquidity');
    broker.accept(order);
    const taken = crosses && (timeInForce !== '4' || order.quantity <= offered) ? Math.min(offered, order.quantity) : 0;
    offered -= taken;
    if (taken > 0) broker.fill(order, taken, String(OFFER.price), { 851: '2' });
    if ((timeInForce === '3' || timeInForce === '4') && leavesOf(order) > 0) broker.end(order);
  };
  const rig = fixRig(broker, options);
  await rig.up();
  return {
    ...rig,
    hit: (id: string, quantity: number) => broker.fill(broker.order(id), quantity, undefined, { 851: '1' }),
  };
}

for (const [name, open, runs] of [
  ['the simulator', simulator, true],
  ['a FIX session with QuickFIX', quickFix, hasGo],
] as const) {
  describe.runIf(runs)(name, () => {
    async function start(options?: RigOptions) {
      const rig = await open(options);
      const reports = (id: string, expected: object) => soon(() => expect(rig.report(id)).toMatchObject(expected));
      async function rest(id: string, fields = {}) {
        const child = rig.send(id, 'buy', 10, 10, fields);
        await reports(id, { status: 'working', filledQuantity: '0' });
        return child;
      }
      return { rig, reports, rest };
    }

    it('fills a marketable child at the offer, and charges the fee', async () => {
      const { rig, reports } = await start({ instrument: { takerFeeBps: 10 } });
      rig.send('a', 'buy', 10, 10.05);
      await reports('a', { status: 'filled', filledQuantity: '10', filledNotional: '100.2', fees: '0.1002' });
      expect(rig.fills()).toEqual(['a 10@10.02 taker']);
    });

    it('reports totals that add up and versions that grow, across a restart', async () => {
      const { rig, reports, rest } = await start();
      await rest('a');
      rig.hit('a', 3);
      await reports('a', { status: 'working', filledQuantity: '3' });
      await rig.restart();
      rig.hit('a', 7);
      await reports('a', { status: 'filled', filledQuantity: '10', filledNotional: '100', makerQuantity: '10' });
      expect(rig.venue.sent.map(({ message }) => 'version' in message && message.version)).toEqual([1, 2, 3]);
      expect(rig.fills()).toEqual(['a 3@10 maker', 'a 7@10 maker']);
    });

    it.each([
      ['ioc', '100'],
      ['fok', '0'],
    ] as const)('cancels what an %s child cannot take', async (timeInForce, filledQuantity) => {
      const { rig, reports } = await start();
      rig.send('a', 'buy', 150, 10.02, { timeInForce });
      await reports('a', { status: 'cancelled', filledQuantity });
    });

    it('rejects a post-only child that would take', async () => {
      const { rig, reports } = await start();
      rig.send('a', 'buy', 10, 10.02, { postOnly: true });
      await reports('a', { status: 'rejected', filledQuantity: '0' });
    });

    it('cancels the rest of a child and keeps its fills', async () => {
      const { rig, reports, rest } = await start();
      await rest('a');
      rig.hit('a', 4);
      rig.cancel('a');
      await reports('a', { status: 'cancelled', filledQuantity: '4' });
    });

    it('stays filled when the cancel comes too late', async () => {
      const { rig, reports, rest } = await start();
      await rest('a');
      rig.hit('a', 10);
      rig.cancel('a');
      await rest('b');
      await reports('a', { status: 'filled', filledQuantity: '10' });
    });

    it('takes a child once, however often it comes', async () => {
      const { rig, reports, rest } = await start();
      const child = rig.send('a', 'buy', 10, 10.02);
      rig.venue.receive({ type: 'child', child });
      await reports('a', { status: 'filled' });
      await rig.restart();
      rig.venue.receive({ type: 'child', child });
      await rest('b');
      expect(rig.fills()).toEqual(['a 10@10.02 taker']);
    });

    it('closes the id of a child whose cancel came first', async () => {
      const { rig, reports, rest } = await start();
      rig.cancel('a');
      await rig.restart();
      rig.send('a', 'buy', 10, 10.02);
      await rest('b');
      await reports('a', { status: 'cancelled' });
      expect(rig.fills()).toEqual([]);
    });

    it('answers a poll with the last report, and one for an unseen child with nothing', async () => {
      const { rig, rest } = await start();
      await rest('a');
      for (const childId of ['a', 'b']) rig.venue.receive({ type: 'poll', childId, parentId: 'P' });
      expect(rig.venue.sent).toEqual([rig.venue.sent[0], rig.venue.sent[0]]);
    });

    it('ends a child at its expiry', async () => {
      const { rig, reports, rest } = await start();
      await rest('a', { expiresAt: START + 5 * SECOND });
      rig.wait(5);
      await reports('a', { status: 'expired' });
    });

    it.each([
      ['off the tick grid', { price: '10.005' }, /tick size/],
      ['off the lot grid', { quantity: '1.5' }, /lot size/],
      ['past its send-by time', { sendBy: START - 1 }, /send-by/],
    ])('rejects a child that is %s', async (_, fields, reason) => {
      const { rig, reports } = await start();
      rig.send('a', 'buy', 10, 10, fields);
      await reports('a', { status: 'rejected', reason: expect.stringMatching(reason) });
    });

    it('rejects a child that would trade with our own, for as long as that rests', async () => {
      const { rig, reports, rest } = await start();
      await rest('a');
      await rig.restart();
      rig.send('b', 'sell', 10, 10);
      await reports('b', { status: 'rejected', reason: 'it would have traded with our own resting child a' });
      rig.cancel('a');
      await reports('a', { status: 'cancelled' });
      rig.send('c', 'sell', 10, 10);
      await reports('c', { status: 'working' });
    });

    it('stops a runaway order', async () => {
      const { rig, reports } = await start({ risk: { maxChildrenPerSecond: 1 } });
      for (const id of ['a', 'b', 'c']) rig.send(id, 'buy', 1, 10);
      await reports('b', { status: 'working' });
      await reports('c', { status: 'rejected', reason: expect.stringMatching(/maxChildrenPerSecond/) });
    });

    it("cancels a killed portfolio's children, and refuses its late ones", async () => {
      const { rig, reports, rest } = await start();
      await rest('a');
      await rest('spared', { portfolio: 'other' });
      rig.killed.add('default');
      rig.venue.receive({ type: 'killed' });
      rig.send('b', 'buy', 10, 10);
      await reports('a', { status: 'cancelled', reason: 'ended by the kill switch' });
      await reports('b', { status: 'rejected', reason: 'ended by the kill switch' });
      await reports('spared', { status: 'working' });
    });
  });
}
