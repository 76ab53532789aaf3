import { Decimal } from '@tranche/contracts';
import { expect, test } from 'vitest';
import { Rig } from './rig';

test('a pov that starts on a shard which has no market yet takes no share of the volume before its start', () => {
  const rig = new Rig();
  const tradedSoFar = (volume: number) => {
    Object.assign(rig.world.market, { traded: () => ({ volume: new Decimal(volume), turnover: 10 * volume }) });
    rig.deliver({ type: 'market' });
  };
  rig.book();
  rig.submit({ algo: { type: 'pov', rate: 0.1 } });
  rig.book('10', '10.02');
  tradedSoFar(5_000);
  expect(rig.children).toEqual([]);
  tradedSoFar(5_030);
  expect(rig.children).toMatchObject([{ quantity: '3' }]);
});
