import {
  instrumentName,
  MILLISECOND,
  venueAddress,
  type ChildOrder,
  type Instrument,
  type Killed,
  type KillView,
  type Micros,
  type Setup,
  type TradingEvent,
  type VenueMessage,
} from '@tranche/contracts';
import type { Market, Tick, Ticks } from '@tranche/market';
import type { Actor } from '@tranche/runtime';
import { ChildChecks, KILLED_REASON } from './child-checks';
import { ClosedChildren } from './closed-children';
import { FillPricing } from './fill-pricing';
import { childIdOf, InFlight } from './in-flight';
import { Ledger } from './ledger';
import { Matcher } from './matcher';
import { OpenChild } from './open-child';
import { RateBackstop } from './rate-backstop';
import type { Instruction, SimulatorRow, SimulatorState, SimulatorStep } from './stored';
import { TickFilter } from './tick-filter';
import { Timers } from './timers';

export interface SimulatorContext {
  readonly setup: Pick<Setup, 'instruments' | 'simulator' | 'risk'>;
  readonly market: Market;
  readonly kills: KillView;
}

export type SimulatorMessage = VenueMessage | Tick | Killed;

/** One instrument's simulated venue: takes children through latency, checks and timers to the matcher. */
export class SimulatedVenue implements Actor<SimulatorState, SimulatorRow, SimulatorMessage, TradingEvent> {
  readonly finished = false;
  private readonly market: Market;
  private readonly ticks: Ticks;
  private readonly latency: Micros;
  private readonly checks: ChildChecks;
  private readonly rates: RateBackstop;
  private readonly closed: ClosedChildren;
  private readonly ledger: Ledger;
  private readonly matcher: Matcher;
  private readonly filter: TickFilter;
  private readonly inFlight = new InFlight();
  private readonly starts = new Timers('effectiveAt', (child) => child.status === 'working');
  private readonly expiries = new Timers('expiresAt', (child) => child.status === 'working');
  private sequence: number;
  private savedSequence: number;
  private savedSweepAt: Micros;

  constructor(
    private readonly instrument: Instrument,
    { setup, market, kills }: SimulatorContext,
    state: SimulatorState | undefined,
    rows: Iterable<SimulatorRow>,
  ) {
    this.sequence = this.savedSequence = state?.sequence ?? 0;
    this.savedSweepAt = state?.sweepAt ?? Infinity;
    this.market = market;
    this.ticks = market.ticks(instrument);
    this.latency = Math.round(setup.simulator.latencyMs * MILLISECOND);
    this.checks = new ChildChecks(instrument, kills);
    this.rates = new RateBackstop(setup.risk.maxChildrenPerSecond);
    this.closed = new ClosedChildren(this.rates, this.savedSweepAt);
    this.ledger = new Ledger(this.closed, new FillPricing(instrument, setup.simulator));
    this.matcher = new Matcher(instrument, setup, this.ticks, this.ledger);
    this.filter = new TickFilter(venueAddress(instrument), this.ticks, this.matcher);
    for (const row of rows) this.load(row);
    this.filter.refresh(this.expiries.next);
  }

  get deadline(): Micros {
    return Math.min(this.inFlight.nextArrival, this.starts.next, this.expiries.next, this.closed.sweepAt);
  }

  receive(message: SimulatorMessage, step: SimulatorStep): void {
    // A tick comes before the timers of its instant, and must not fill a child that expires then.
    this.expire(step);
    if (message.type === 'book') this.matcher.onBook(step);
    else if (message.type === 'trade') this.matcher.onTrade(step);
    else if (message.type === 'poll') this.ledger.repeatReport(message.childId, false, step);
    else if (message.type === 'killed') this.cancelWhere((child) => this.checks.isKilled(child), KILLED_REASON, step);
    else this.dispatch(message, step);
    this.finish(step);
  }

  wake(step: SimulatorStep): void {
    this.expire(step);
    while (Math.min(this.starts.next, this.inFlight.nextArrival) <= step.time) {
      if (this.starts.next <= this.inFlight.nextArrival) this.start(this.starts.take(), step);
      else this.arrive(this.inFlight.land(step), step);
    }
    if (this.closed.sweepAt <= step.time) this.closed.sweep(step);
    this.finish(step);
  }

  /** Whatever threw would throw again on the next tick or timer, so every child is handed back to its order. */
  fail(reason: string, step: SimulatorStep): void {
    const message = `the simulator of ${instrumentName(this.instrument)} failed and cancelled its children: ${reason}`;
    this.cancelWhere(() => true, message, step);
    while (this.inFlight.nextArrival < Infinity) {
      const held = this.inFlight.land(step);
      const { parentId, sendBy } = held.type === 'child' ? held.child : held;
      this.arrive({ type: 'cancel', childId: childIdOf(held), parentId, sendBy }, step);
    }
    step.emit({ type: 'alert', time: step.time, code: 'step_failed', message });
    this.finish(step);
  }

  private dispatch(message: Instruction, step: SimulatorStep): void {
    if (this.latency === 0 || this.closed.get(childIdOf(message))) return this.arrive(message, step);
    if (this.inFlight.has(message) || (message.type === 'child' && this.ledger.knows(message.child.id))) return;
    const arrivesAt = step.time + this.latency;
    this.inFlight.add({ kind: 'inFlight', arrivesAt, sequence: ++this.sequence, message }, step);
  }

  private arrive(message: Instruction, step: SimulatorStep): void {
    const id = childIdOf(message);
    if (message.type === 'child') {
      if (!this.ledger.knows(id)) this.admit(message.child, step);
      return;
    }
    const child = this.ledger.open.get(id);
    if (child?.status === 'working') this.matcher.close(child, 'cancelled', undefined, step);
    else if (this.ledger.knows(id)) this.ledger.repeatReport(id, true, step);
    else this.ledger.closeUnseen(message, step);
  }

  private admit(order: ChildOrder, step: SimulatorStep): void {
    const child = new OpenChild(order, this.instrument);
    const time = child.timeOf(step.time);
    this.ledger.accept(child);
    const problem = this.rates.count(order) ?? this.checks.onArrival(order, step.time);
    if (problem) return this.ledger.close(child, 'rejected', problem);
    if (time >= (order.expiresAt ?? Infinity)) return this.ledger.close(child, 'expired');
    if (time >= (order.effectiveAt ?? time)) this.start(child, step);
    else {
      child.sequence = ++this.sequence;
      this.starts.add(child);
    }
    if (child.status === 'working') this.expiries.add(child);
  }

  private start(child: OpenChild, step: SimulatorStep): void {
    const time = child.timeOf(step.time);
    const problem = this.checks.onStart(time) ?? this.missingData(time);
    if (problem) return this.ledger.close(child, 'rejected', problem);
    child.sequence = ++this.sequence;
    this.ledger.touch(child);
    this.matcher.enter(child, step);
  }

  private missingData(time: Micros): string | undefined {
    const { instrument } = this;
    if (!this.ticks.book.exists) return `there is no book yet for ${instrumentName(instrument)}`;
    return this.market.hasEnded(instrument, time) ? `the data for ${instrumentName(instrument)} has ended` : undefined;
  }

  private expire(step: SimulatorStep): void {
    while (this.expiries.next <= step.time) this.matcher.close(this.expiries.take(), 'expired', undefined, step);
  }

  private cancelWhere(applies: (child: ChildOrder) => boolean, reason: string, step: SimulatorStep): void {
    const ended = [...this.ledger.open.values()].filter((child) => child.status === 'working' && applies(child.order));
    ended.sort((a, b) => a.sequence - b.sequence);
    for (const child of ended) this.matcher.close(child, 'cancelled', reason, step);
  }

  private finish(step: SimulatorStep): void {
    this.ledger.flush(step);
    this.filter.refresh(this.expiries.next);
    const { sweepAt } = this.closed;
    if (this.sequence === this.savedSequence && sweepAt === this.savedSweepAt) return;
    this.savedSequence = this.sequence;
    this.savedSweepAt = sweepAt;
    step.save({ format: 1, sequence: this.sequence, sweepAt: sweepAt === Infinity ? null : sweepAt });
  }

  private load(row: SimulatorRow): void {
    if (row.kind === 'debt') this.matcher.debts.load(row);
    else if (row.kind === 'queue') this.matcher.queues.load(row);
    else if (row.kind === 'inFlight') this.inFlight.load(row);
    else if (row.kind === 'closed') {
      this.closed.load(row);
      if (row.sentAt !== undefined) this.rates.count({ parentId: row.parentId, sentAt: row.sentAt });
    } else {
      const child = OpenChild.from(row, this.instrument);
      this.ledger.open.set(row.child.id, child);
      this.rates.count(row.child);
      this.expiries.add(child);
      if (row.resting) this.matcher[child.side].add(child);
      else this.starts.add(child);
    }
  }
}
