import { keyOf } from '@tranche/runtime';
import { expect, test } from 'vitest';
import { createGuard, createKillSwitchKind } from '..';
import { ActorRig } from '../../../../test/support/actor-rig';

function cluster() {
  const main = new ActorRig(createKillSwitchKind({ shards: ['0', '1'] }), 'main');
  const guards = ['0', '1'].map((shard) => {
    const { kind, kills } = createGuard();
    return { kills, rig: new ActorRig(kind, shard) };
  });
  /** Hands a guard every message that it was ever sent, newest first, and brings back its confirmations. */
  function reach(shard: number) {
    const { rig } = guards[shard]!;
    for (const { to, message } of main.sent.toReversed()) if (keyOf(to) === String(shard)) rig.receive(message);
    for (const { message } of rig.sent.toReversed()) main.receive(message);
    rig.restart();
    main.restart();
  }
  function complete(request: object) {
    main.receive(request);
    [0, 1].forEach(reach);
    return main.receive(request);
  }
  return { main, reach, complete, ...guards[0]! };
}

test('a kill is answered once every shard has stored it', () => {
  const { main, reach, rig } = cluster();
  const kill = { type: 'kill', operator: 'desk-1', requestId: 'k' };
  expect(main.receive(kill)).toBe('deferred');
  reach(0);
  expect(main.receive(kill)).toBe('deferred');
  expect(main.receive({ type: 'show' })).toMatchObject({ killSwitch: { unconfirmedShards: ['1'] } });
  reach(1);
  expect(main.receive(kill)).toMatchObject({
    ok: true,
    killSwitch: { generation: 1, engaged: [{ portfolio: null, operator: 'desk-1', at: '1970-01-01T00:00:00.000Z' }] },
  });
  const message = { type: 'killed', operator: 'desk-1' };
  expect(rig.broadcasts).toEqual(['order', 'venue'].map((kind) => ({ kind, message })));
});

test('a shard that hears of the lift first still ends what the kill covered', () => {
  const { main, reach, rig, kills } = cluster();
  main.receive({ type: 'kill', portfolio: 'a', requestId: 'k' });
  main.receive({ type: 'lift', portfolio: 'a', requestId: 'l' });
  reach(0);
  expect(rig.broadcasts).toHaveLength(2);
  expect(kills.isEngaged('a')).toBe(false);
  expect([kills.isKilled('a', 0), kills.isKilled('a', 1), kills.isKilled('b', 0)]).toEqual([true, false, false]);
});

test('a kill that is repeated after its lift changes nothing', () => {
  const { complete, kills } = cluster();
  complete({ type: 'kill', requestId: 'k' });
  complete({ type: 'lift', requestId: 'l' });
  expect(complete({ type: 'kill', requestId: 'k' })).toMatchObject({ ok: true, killSwitch: { engaged: [] } });
  expect(kills.generation).toBe(1);
  expect(complete({ type: 'kill', requestId: 'l' })).toMatchObject({ error: { code: 'duplicate_id' } });
});

test('each kill is lifted on its own', () => {
  const { complete, kills } = cluster();
  complete({ type: 'kill', portfolio: 'a', requestId: '1' });
  complete({ type: 'kill', requestId: '2' });
  expect(complete({ type: 'lift', portfolio: 'b', requestId: '3' })).toMatchObject({
    error: { code: 'invalid_state' },
  });
  complete({ type: 'lift', requestId: '4' });
  expect([kills.isEngaged('a'), kills.isEngaged('b')]).toEqual([true, false]);
});
