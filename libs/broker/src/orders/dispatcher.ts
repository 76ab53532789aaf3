import {
  instrumentKey,
  NO_FILLS,
  type ChildOrder,
  type FixVenue,
  type Instrument,
  type KillView,
} from '@tranche/contracts';
import { ChildChecks, KILLED_REASON, selfTradeReason, type RateBackstop } from '@tranche/matching';
import type { Session } from '../session/session';
import type { Place } from '../session/sequences';
import type { BrokerStep, ChildRow } from '../stored';
import type { Children } from './children';
import type { Reporter } from './reporter';
import { cancelRequest, newOrder, statusRequest } from './requests';

export interface Desk {
  /** Why no new child may leave, if there is a reason. Cancels and status requests still do. */
  readonly hold: string | undefined;
  readonly settings: FixVenue;
  readonly instruments: ReadonlyMap<string, Instrument>;
  readonly kills: KillView;
  readonly preventSelfTrade: boolean;
  readonly rates: RateBackstop;
  readonly session: Session;
  readonly children: Children;
  readonly reporter: Reporter;
}

/** Decides what the broker is asked. A child is sent once at most; anything else may be asked again. */
export class Dispatcher {
  constructor(private readonly desk: Desk) {}

  admit(child: ChildOrder, step: BrokerStep): void {
    const row: ChildRow = { kind: 'child', child, status: 'working', totals: NO_FILLS, cumulative: '0' };
    const problem = this.desk.rates.count(child);
    if (problem) this.desk.reporter.close(row, 'rejected', problem, step);
    else this.place(row, step);
  }

  cancel(row: ChildRow, status: 'cancelled' | 'expired', reason: string | undefined, step: BrokerStep): void {
    if (!row.sent) return this.desk.reporter.close(row, status, reason, step);
    if (row.ending && row.askedAt !== undefined) return;
    this.ask({ ...row, ending: row.ending ?? { status, reason, requests: 0 } }, 'cancel', step);
  }

  /** Does nothing but store the row while the session is not ready, since `reconcile` follows. */
  ask(row: ChildRow, what: 'cancel' | 'status', step: BrokerStep): void {
    const { session, settings, children } = this.desk;
    if (!session.isReady || !row.sent) return children.put(row, step);
    const ending = what === 'cancel' ? { ...row.ending!, requests: row.ending!.requests + 1 } : row.ending;
    session.send(
      what === 'cancel' ? cancelRequest(row.child, settings, ending!.requests) : statusRequest(row.child, settings),
    );
    children.put({ ...row, ending, askedAt: row.askedAt ?? step.time }, step);
  }

  cancelKilled(step: BrokerStep): void {
    for (const row of this.desk.children.allWorking()) {
      if (this.checksOf(row.child).isKilled(row.child)) this.cancel(row, 'cancelled', KILLED_REASON, step);
    }
  }

  /** Asks about all that may be at the broker, and then sends what has waited. */
  reconcile(step: BrokerStep): void {
    const { children } = this.desk;
    const working = children.allWorking();
    for (const row of working.filter(({ sent }) => sent)) {
      this.ask({ ...row, askedAt: undefined }, 'status', step);
      if (row.ending) this.ask(children.get(row.child.id)!, 'cancel', step);
    }
    for (const row of working.filter(({ sent }) => !sent)) this.place(row, step);
  }

  noteSkipped([series, from]: Place, step: BrokerStep): void {
    const { children } = this.desk;
    for (const row of children.allWorking()) {
      if (!row.arrival && row.sent?.[0] === series && row.sent[1] >= from)
        children.put({ ...row, arrival: 'skipped' }, step);
    }
  }

  wake(step: BrokerStep): void {
    const { children, reporter, settings } = this.desk;
    for (let row = children.due(step.time); row; row = children.due(step.time)) {
      if (children.isOverdue(row, step.time))
        this.doubt(row, `has had no answer for ${settings.answerSeconds} s`, step);
      else if (row.sent || step.time <= row.child.sendBy) this.cancel(row, 'expired', undefined, step);
      else reporter.close(row, 'rejected', `there is no FIX session with ${settings.venue}`, step);
    }
  }

  /** The child may be working or filled, so its quantity stays taken. Its order's polls ask about it again. */
  doubt(row: ChildRow, why: string, step: BrokerStep): void {
    const { children, reporter, session, settings } = this.desk;
    children.put({ ...row, askedAt: undefined, inDoubt: true }, step);
    if (row.inDoubt) return;
    reporter.alert('child_unknown', `${why}, and counts as working until the broker says otherwise`, row, step);
    if (session.isReady && row.askedAt !== undefined) session.send(statusRequest(row.child, settings));
  }

  writeOff(step: BrokerStep): void {
    const { children, reporter, settings } = this.desk;
    for (const id of settings.writeOff) {
      const row = children.get(id);
      if (row?.status === 'working' && row.inDoubt)
        reporter.close(row, 'cancelled', 'written off by an operator', step);
    }
  }

  private place(row: ChildRow, step: BrokerStep): void {
    const { session, settings, children, reporter } = this.desk;
    const { child } = row;
    const checks = this.checksOf(child);
    const problem = checks.onArrival(child, step.time) ?? checks.onStart(step.time) ?? this.objection(child, step);
    if (problem) reporter.close(row, 'rejected', problem, step);
    else if (step.time >= (child.expiresAt ?? Infinity)) reporter.close(row, 'expired', undefined, step);
    else if (!session.isReady) children.put(row, step);
    else children.put({ ...row, sent: session.send(newOrder(child, settings, step.time)), askedAt: step.time }, step);
  }

  private objection(child: ChildOrder, { time }: BrokerStep): string | undefined {
    if (this.desk.hold) return this.desk.hold;
    if (time < (child.effectiveAt ?? time)) return 'a FIX venue takes no child before its effective time';
    const facing = this.desk.preventSelfTrade ? this.desk.children.prices.facing(child) : undefined;
    return facing && selfTradeReason(facing.id);
  }

  private checksOf(child: ChildOrder): ChildChecks {
    return new ChildChecks(this.desk.instruments.get(instrumentKey(child))!, this.desk.kills);
  }
}
