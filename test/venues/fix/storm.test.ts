import { setTimeout as delay } from 'node:timers/promises';
import { randomSequence } from '@tranche/contracts';
import { expect, it } from 'vitest';
import { fixRig, soon } from './fix-rig';
import { hasGo } from './quickfix';
import { filledOf, leavesOf, paidFor, TestBroker } from './test-broker';

const SEEDS = Array.from({ length: Number(process.env['FIX_SEEDS'] ?? 1) }, (_, index) => index + 1);

it.runIf(hasGo).each(SEEDS)('agrees with the broker on every child after random mishaps, seed %i', async (seed) => {
  const random = randomSequence(seed);
  const below = (limit: number) => Math.floor(random() * limit);
  const broker = await TestBroker.start();
  const { wire } = broker.engine;
  const rig = fixRig(broker);
  await rig.up();
  const ids: string[] = [];
  function trade() {
    const order = [...broker.orders.values()].at(-1 - below(4));
    const last = order?.trades.at(-1);
    if (!order) return;
    const choice = below(5);
    if (last && choice === 0) broker.bust(order, last.id);
    else if (last && choice === 1) broker.correct(order, last.id, 1 + below(last.quantity), `9.${10 + below(90)}`);
    else if (leavesOf(order) > 0) broker.fill(order, 1 + below(leavesOf(order)), `9.${10 + below(90)}`);
  }
  async function act(count: number) {
    for (let turn = 0; turn < count; turn++) {
      const choice = below(6);
      if (choice < 2) ids.push(rig.send(`c${ids.length}`, 'buy', 10, 10, { parentId: `P${ids.length}` }).id);
      else if (choice === 2 && ids.length > 0) rig.cancel(ids.at(-1 - below(Math.min(4, ids.length)))!);
      else trade();
      if (below(3) === 0) await delay(2);
    }
  }
  for (let round = 0; round < 8; round++) {
    await act(20);
    Object.assign(wire.losing, { toBroker: below(2) === 0, fromBroker: below(2) === 0 });
    await act(10);
    wire.drop();
    await rig.down();
    await act(10);
    await (below(2) === 0 ? rig.restart() : rig.up());
  }
  ids.forEach(rig.cancel);

  const ours = (id: string) => {
    const changes = rig.corrections().filter(({ child }) => child.id === id);
    const totals = [rig.report(id)!, ...new Map(changes.map(({ number, change }) => [number, change])).values()];
    const sum = (name: 'filledQuantity' | 'filledNotional') =>
      totals.reduce((total, it) => total + Number(it[name]), 0);
    return [
      id,
      rig.report(id)!.status === 'working',
      sum('filledQuantity'),
      sum('filledNotional').toFixed(2).replace('-', ''),
    ];
  };
  const theirs = (id: string, order = broker.orders.get(id)) =>
    order ? [id, leavesOf(order) > 0, filledOf(order), paidFor(order).toFixed(2)] : [id, false, 0, '0.00'];
  await soon(() => expect(ids.map(ours)).toEqual(ids.map((id) => theirs(id))));
  await soon(() => expect([...broker.orders.values()].filter((order) => leavesOf(order) > 0)).toEqual([]));
  expect(broker.ordersSeen).toEqual([...new Set(broker.ordersSeen)]);
  expect(rig.alerts().filter(({ code }) => !/^(venue|trade)_|late_fill/.test(code))).toEqual([]);
});
