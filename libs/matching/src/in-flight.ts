import type { Micros } from '@tranche/contracts';
import TinyQueue from 'tinyqueue';
import type { InFlightRow, Instruction, SimulatorStep } from './stored';

export const childIdOf = (message: Instruction): string =>
  message.type === 'child' ? message.child.id : message.childId;

const keyOf = (message: Instruction): string => `flight ${message.type} ${childIdOf(message)}`;

/** Children and cancels that simulated latency holds back. */
export class InFlight {
  private readonly keys = new Set<string>();
  private readonly rows = new TinyQueue<InFlightRow>(
    [],
    (a, b) => a.arrivesAt - b.arrivesAt || a.sequence - b.sequence,
  );

  get nextArrival(): Micros {
    return this.rows.peek()?.arrivesAt ?? Infinity;
  }

  has(message: Instruction): boolean {
    return this.keys.has(keyOf(message));
  }

  load(row: InFlightRow): void {
    this.keys.add(keyOf(row.message));
    this.rows.push(row);
  }

  add(row: InFlightRow, step: SimulatorStep): void {
    this.load(row);
    step.put(keyOf(row.message), row);
  }

  land(step: SimulatorStep): Instruction {
    const { message } = this.rows.pop()!;
    this.keys.delete(keyOf(message));
    step.remove(keyOf(message));
    return message;
  }
}
