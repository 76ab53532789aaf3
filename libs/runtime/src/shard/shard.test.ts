import { describe, expect, test } from 'vitest';
import { readHistory } from '../history';
import { memoryPorts } from '../local/memory-ports';
import { VirtualClock } from '../local/virtual-clock';
import { checkpointKey } from '../records';
import { Lifetime } from './lifetime';
import { Shard } from './shard';

/** Adds up numbers, and does whatever else a message tells it to. */
function tally(name, storage) {
  return {
    name,
    storage,
    mayChange: (message) => message.open === true,
    restore(_key, stored, rows) {
      let state = stored ?? { total: 0 };
      const save = (step, changes) => step.save((state = { ...state, ...changes }));
      return {
        get deadline() {
          return state.wakeAt ?? Infinity;
        },
        get finished() {
          return state.done === true || (stored === undefined && state.total === 0);
        },
        wake: (step) => state.spin || save(step, { wakeAt: undefined, wokeAt: step.time }),
        fail: (reason, step) => save(step, { failure: reason }),
        receive(message, step) {
          if (state.total < (message.waitFor ?? 0)) return step.defer();
          if (message.add) save(step, { total: state.total + message.add });
          if (message.set) save(step, message.set);
          if (message.put) step.put(...message.put);
          if (message.remove) step.remove(message.remove);
          if (message.send) step.send(...message.send);
          if (message.throw) throw new Error(message.throw);
          step.reply({ ...state, rows: Object.fromEntries(rows) });
        },
      };
    },
  };
}

const kinds = [tally('entry', 'entry'), tally('table', 'checkpoint')];
const shardOf = (address) => (address.endsWith('far') ? 'far' : 'near');

function rig() {
  const clock = new VirtualClock();
  const ports = memoryPorts(clock);
  async function open(id = 'near', { own = ports, ...options } = {}) {
    const life = new Lifetime(id, own, () => shard.abandon());
    const shard = await Shard.open(life, { owner: 'test', kinds, shardOf, onStored() {}, ...options });
    shard.listen(() => undefined);
    return shard;
  }
  const start = (shard, address, message) => {
    const pending = { outcome: undefined };
    shard.request(address, message, (outcome) => (pending.outcome = outcome));
    return pending;
  };
  async function ask(shard, address, message = {}) {
    const pending = start(shard, address, message);
    await clock.runFor(0);
    return pending.outcome?.body ?? pending.outcome;
  }
  /** The same ports, with a journal whose appends go through `append`. */
  const appendingBy = (append) => ({ ...ports, journal: Object.assign(Object.create(ports.journal), { append }) });
  return { clock, ports, open, start, ask, appendingBy };
}

describe('store, then act', () => {
  test('no reply and no letter leaves before the journal has the step', async () => {
    const { clock, ports, open, start, ask, appendingBy } = rig();
    let gate = Promise.resolve();
    const own = appendingBy((...args) => gate.then(() => ports.journal.append(...args)));
    const [near, far] = [await open('near', { own }), await open('far')];
    let release;
    gate = new Promise((resolve) => (release = resolve));
    const write = start(near, 'table/a', { add: 1, send: ['table/far', 'slot', { add: 5 }] });
    const read = start(near, 'table/a', {});
    await clock.runFor(5_000);
    expect([write.outcome, read.outcome, (await ask(far, 'table/far')).total]).toEqual([undefined, undefined, 0]);
    release();
    await clock.runFor(0);
    expect([write.outcome.kind, read.outcome.body.total, (await ask(far, 'table/far')).total]).toEqual([
      'answered',
      1,
      5,
    ]);
  });

  test('a write that was stored but never answered is unknown to the client, and recovered whole', async () => {
    const { clock, ports, open, start, ask, appendingBy } = rig();
    let loseAnswer = false;
    const own = appendingBy(async (...args) => {
      const position = await ports.journal.append(...args);
      if (!loseAnswer) return position;
      loseAnswer = false;
      throw new Error('timeout');
    });
    const shard = await open('near', { own });
    loseAnswer = true;
    const pending = start(shard, 'table/a', { add: 1 });
    await clock.runFor(1_000);
    expect(pending.outcome.kind).toBe('unknown');
    expect((await ask(await open(), 'table/a')).total).toBe(1);
  });

  test('a former owner can neither write nor answer a read', async () => {
    const { open, ask } = rig();
    const [first, second, third] = [await open(), await open(), await open()];
    expect((await ask(first, 'table/a', { add: 1 })).kind).toBe('unknown');
    expect((await ask(second, 'table/a')).kind).toBe('unknown');
    expect((await ask(third, 'table/a')).total).toBe(0);
  });

  test('past its limit a shard turns requests away without running them', async () => {
    const { clock, open, start, ask } = rig();
    const shard = await open('near', { maxWaiting: 3 });
    const pending = [1, 2, 3, 4].map(() => start(shard, 'table/a', { add: 1 }));
    await clock.runFor(0);
    expect(pending.map(({ outcome }) => outcome.kind)).toEqual(['answered', 'answered', 'answered', 'overloaded']);
    expect((await ask(shard, 'table/a')).total).toBe(3);
  });
});

describe('the outbox', () => {
  test('survives a restart, and only the last letter of a slot is delivered', async () => {
    const { clock, open, ask } = rig();
    const near = await open();
    await ask(near, 'entry/a', { open: true, add: 1, send: ['table/far', 'slot', { add: 5 }] });
    await ask(near, 'entry/a', { send: ['table/far', 'slot', { set: { heard: 'last' } }] });
    near.abandon();
    const [recovered, far] = [await open(), await open('far')];
    await clock.runFor(2_000);
    expect(await ask(far, 'table/far')).toMatchObject({ total: 0, heard: 'last' });
    expect(recovered.load.unansweredLetters).toBe(0);
  });

  test('keeps a finished actor in memory until its letter has a receipt', async () => {
    const { clock, open, ask } = rig();
    const near = await open();
    await ask(near, 'entry/a', { open: true, set: { done: true }, send: ['table/far', 'slot', { add: 5 }] });
    await clock.runFor(5_000);
    expect(near.load.actors).toBe(1);
    await open('far');
    await clock.runFor(5_000);
    expect(near.load.actors).toBe(0);
  });
});

describe('entries and checkpoints', () => {
  test('a finished actor leaves memory, and its key is never free again', async () => {
    const { clock, ports, open, ask } = rig();
    const shard = await open();
    await ask(shard, 'entry/a', { open: true, add: 3, set: { done: true } });
    await clock.runFor(1_000);
    expect(shard.load.actors).toBe(0);
    expect((await ports.entries.get('a')).value).toMatchObject({ version: 1, state: { total: 3 } });
    expect((await ask(shard, 'entry/a', { open: true })).total).toBe(3);
  });

  test('a bare claim can be taken again', async () => {
    const { ports, open, ask } = rig();
    const shard = await open();
    await ask(shard, 'entry/a', { open: true });
    expect((await ports.entries.get('a')).value.position).toBe(0);
    expect((await ask(shard, 'entry/a', { open: true, add: 2 })).total).toBe(2);
  });

  test("a quiet shard's checkpoint keeps up with what other shards write", async () => {
    const { clock, ports, open, ask } = rig();
    const [near, far] = [await open('near'), await open('far')];
    near.keepCheckpointing();
    await ask(near, 'table/quiet', { add: 7, put: ['row', 1] });
    for (let record = 0; record < 5_000; record++) await ask(far, 'table/far', { add: 1 });
    await clock.runFor(20_000);
    expect((await ports.control.get(checkpointKey('near'))).value.position).toBeGreaterThan(5_000);
    expect(await ask(await open('near'), 'table/quiet')).toMatchObject({ total: 7, rows: { row: 1 } });
  });

  test('recovery reads nothing before the checkpoint, and loads no finished actor', async () => {
    const { clock, ports, open, ask } = rig();
    const shard = await open('near', { checkpointSteps: 10 });
    await ask(shard, 'entry/live', { open: true, add: 4, set: { wakeAt: 50 } });
    await ask(shard, 'entry/done', { open: true, set: { done: true } });
    for (const key of ['x', 'y']) await ask(shard, 'table/a', { put: [key, key] });
    const early = shard.load.position;
    for (let count = 0; count < 30; count++) {
      await ask(shard, 'table/b', { add: 1 });
      await clock.runFor(200);
    }
    await ask(shard, 'table/a', { remove: 'x' });
    expect((await ports.control.get(checkpointKey('near'))).value.position).toBeGreaterThan(early);

    const recovered = await open();
    expect([...recovered.stage.residents.keys()].sort()).toEqual(['entry/live', 'table/a', 'table/b']);
    recovered.stage.runUntil(60);
    expect(await ask(recovered, 'entry/live')).toMatchObject({ total: 4, wokeAt: 50 });
    expect((await ask(recovered, 'table/a')).rows).toEqual({ y: 'y' });
    expect((await ask(recovered, 'table/b')).total).toBe(30);
  });

  test('a record of a later format stops recovery and names the versions', async () => {
    const { ports, open } = rig();
    await ports.journal.append('near', { version: 2, after: 0, steps: [] }, 0);
    await expect(open()).rejects.toThrow('format version 2');
  });

  test('history follows the links of one actor, a page at a time', async () => {
    const { ports, open, ask } = rig();
    const shard = await open();
    for (const add of [1, 2, 3]) for (const actor of ['table/a', 'table/b']) await ask(shard, actor, { add });
    const start = { shard: 'near', actor: 'table/b' };
    const last = await readHistory(ports.journal, { ...start, position: shard.load.position }, 2);
    const first = await readHistory(ports.journal, { ...start, position: last.earlier }, 2);
    expect([...first.steps, ...last.steps].map(({ state }) => state.total)).toEqual([1, 3, 6]);
    expect(first.earlier).toBeUndefined();
  });
});

describe('steps', () => {
  test('one that throws is undone with its letters, and the actor is told', async () => {
    const { open, ask } = rig();
    const shard = await open();
    await ask(shard, 'table/a', { add: 1 });
    const outcome = await ask(shard, 'table/a', { add: 9, send: ['table/b', 'slot', { add: 9 }], throw: 'broken' });
    expect(outcome).toEqual({ kind: 'unknown', reason: 'the step failed: broken' });
    expect(await ask(shard, 'table/a')).toMatchObject({ total: 1, failure: 'broken' });
    expect((await ask(shard, 'table/b')).total).toBe(0);
  });

  test('an actor that never moves its deadline does not stop time for the others', async () => {
    const { open, ask } = rig();
    const shard = await open();
    await ask(shard, 'table/a', { set: { wakeAt: 10, spin: true } });
    await ask(shard, 'table/b', { set: { wakeAt: 20 } });
    shard.stage.runUntil(30);
    expect((await ask(shard, 'table/a')).failure).toMatch('deadline');
    expect((await ask(shard, 'table/b')).wokeAt).toBe(20);
  });

  test('a timer fires once, at the deadline that it was last given', async () => {
    const { open, ask } = rig();
    const shard = await open();
    for (const wakeAt of [30, 10, 40]) await ask(shard, 'table/a', { set: { wakeAt } });
    shard.stage.runUntil(40);
    expect((await ask(shard, 'table/a')).wokeAt).toBeUndefined();
    expect((await ask(shard, 'table/a')).wokeAt).toBe(40);
  });

  test('a deferred request is answered by a later change, or given up', async () => {
    const { clock, open, start, ask } = rig();
    const shard = await open();
    const [soon, never] = [start(shard, 'table/a', { waitFor: 2 }), start(shard, 'table/a', { waitFor: 9 })];
    await ask(shard, 'table/a', { add: 1 });
    expect(soon.outcome).toBeUndefined();
    await ask(shard, 'table/a', { add: 1 });
    await clock.runFor(10_000);
    expect([soon.outcome.body.total, never.outcome.kind, shard.load.waiting]).toEqual([2, 'unknown', 0]);
  });
});
