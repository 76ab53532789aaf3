import { expect, test } from 'vitest';
import { createMachine } from 'xstate';
import { orderMachine } from './chart';
import { chartGraph, mermaidOf } from './chart-graph';
import { ORDER_STATES } from './order';

test('draws events, guards and eventless transitions, and leaves out what changes no state', () => {
  const machine = createMachine({
    initial: 'Off',
    states: {
      Off: { on: { PUSH: 'On', KICK: { guard: 'isHard', target: 'On' }, LOOK: {} } },
      On: { always: { guard: 'isLate', target: 'Off' } },
    },
  });
  expect(mermaidOf(chartGraph(machine)).split('\n  ')).toEqual([
    'stateDiagram-v2',
    '[*] --> Off',
    'Off --> On: PUSH, KICK [isHard]',
    'On --> Off: [isLate]',
  ]);
});

test('has a way into every state of an order', () => {
  const { states, transitions } = chartGraph(orderMachine);
  expect(states.map(({ name }) => name)).toEqual(ORDER_STATES);
  expect(new Set(transitions.map(({ to }) => to))).toEqual(new Set(ORDER_STATES));
});
