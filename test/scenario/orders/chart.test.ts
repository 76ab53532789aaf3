import { orderMachine } from '@tranche/orders';
import { describe, expect, it } from 'vitest';
import { assign, createActor, type AnyStateMachine, type InspectionEvent } from 'xstate';
import { getShortestPaths } from 'xstate/graph';
import { Rig } from './rig';
import { at } from './story';

// The model is the real chart, with guards that read what each move makes true. Every path is then played on a real
// order, whose own guards must lead through the same states.

type Facts = Record<'context' | 'event', Record<string, boolean>>;

const noActions = Object.fromEntries(Object.keys(orderMachine.implementations.actions).map((name) => [name, () => {}]));
const model = (orderMachine as AnyStateMachine).provide({
  actions: {
    ...noActions,
    tend: assign(({ context, event }) => ({ started: context.started || Boolean(event.started) })),
    book: assign(({ context, event }) => ({ hasChild: context.hasChild && !event.done && !event.rejected })),
    work: assign(({ context, event }) => ({
      hasChild: context.hasChild || !(event.done || event.rejected || event.expired),
    })),
  },
  guards: {
    hasStarted: ({ context }: Facts) => context.started,
    isDone: ({ event }: Facts) => Boolean(event.done),
    isOutOfTime: ({ event }: Facts) => Boolean(event.expired),
    keepsBeingRejected: ({ event }: Facts) => Boolean(event.rejected),
  },
});
const input = { started: false, hasChild: false };

function rejectUntilPaused(rig: Rig) {
  for (let rejects = 0; rejects < 5; rejects++) {
    rig.report(-1, 'rejected', 0, 'no');
    rig.advance(8);
  }
}

const moves = {
  start: { type: 'TICK', started: true, play: (rig: Rig) => rig.advance(10) },
  tick: { type: 'TICK', play: (rig: Rig) => rig.deliver({ type: 'market' }) },
  outage: { type: 'TICK', started: true, expired: true, play: (rig: Rig) => rig.sleepThrough(700) },
  partFill: { type: 'REPORT', play: (rig: Rig) => rig.report(-1, 'working', 1) },
  fill: { type: 'REPORT', done: true, play: (rig: Rig) => rig.report(-1, 'filled', 10) },
  rejects: { type: 'REPORT', rejected: true, play: rejectUntilPaused },
  pause: { type: 'PAUSE', play: (rig: Rig) => rig.command('pause') },
  resume: { type: 'RESUME', play: (rig: Rig) => rig.command('resume') },
  terminate: { type: 'TERMINATE', play: (rig: Rig) => rig.command('terminate') },
  amend: { type: 'AMEND', play: (rig: Rig) => rig.command('amend', { limitPrice: 11 }) },
  failure: { type: 'FAIL', play: (rig: Rig) => rig.fail('broken') },
};
type Move = { type: string; name: keyof typeof moves };

function movesFrom({ value, context }: { value: unknown; context: typeof input }): Move[] {
  return Object.entries(moves)
    .map(([name, { play, ...event }]) => ({ ...event, name }) as Move)
    .filter(({ type, name }) => (name === 'rejects' ? value === 'Placing' : type !== 'REPORT' || context.hasChild));
}

const paths = getShortestPaths(model, { input, events: movesFrom }).flatMap(({ state, steps }) =>
  movesFrom(state).map((last) => [...steps.slice(1).map(({ event }) => event as Move), last]),
);

describe('the order chart', () => {
  it('has paths that take every one of its transitions', () => {
    const nodes = [model.root, ...Object.values(model.states)];
    const untaken = new Set(
      nodes.flatMap((node) => [...[...node.transitions.values()].flat(), ...(node.always ?? [])]),
    );
    expect(untaken.size).toBeGreaterThan(25);
    for (const path of paths) {
      const inspect = (event: InspectionEvent) => {
        if (event.type === '@xstate.microstep') event._transitions.forEach((taken) => untaken.delete(taken));
      };
      const actor = createActor(model, { input, inspect }).start();
      path.forEach((move) => actor.send(move));
    }
    expect([...untaken].map(({ source, eventType, guard }) => `${source.key} ${eventType} ${guard}`)).toEqual([]);
  });

  it.each(paths.map((path) => [path.map(({ name }) => name).join(', '), path] as const))('follows %s', (_, path) => {
    const actor = createActor(model, { input }).start();
    const rig = new Rig();
    rig.submit({ startTime: at(10) });
    for (const move of path) {
      const isListed = model.states[actor.getSnapshot().value]!.transitions.has(move.type);
      const reply = moves[move.name].play(rig);
      actor.send(move);
      expect(rig.view.state).toBe(actor.getSnapshot().value);
      if (reply) expect(reply).toMatchObject(isListed ? { ok: true } : { error: { code: 'invalid_state' } });
      rig.restart();
    }
  });

  it('has nothing that a restart would lose', () => {
    for (const node of [orderMachine.root, ...Object.values(orderMachine.states)]) {
      expect([node.after, node.invoke, node.type === 'final']).toEqual([[], [], false]);
    }
  });
});
