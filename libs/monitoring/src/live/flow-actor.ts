import { MINUTE, refusal, SECOND, toIso, type AlertEvent, type Micros, type Reply } from '@tranche/contracts';
import { calendarOf } from '@tranche/market';
import type { Actor, ActorKind, Step } from '@tranche/runtime';
import type { MinuteCounts, SectorCount } from '../flow/minute';
import { addLeftOut, type LeftOut } from '../flow/order';
import { flowAlerts, OrderFlow, type FlowState } from '../flow/order-flow';
import { IDS_REMEMBERED } from '../flow/recent-ids';
import { SectorIndex, type Sector } from '../flow/sectors';
import { abridge, FLOW_KIND, orderOf, type FlowMessage, type FlowSettings } from './messages';
import { RecentRequests, RecentRows, type Rows } from './recent-rows';

/** Our own orders come from several shards, so their minute closes by the cluster's clock, this long after its end. */
const WAIT_FOR_OWN_ORDERS: Micros = 10 * SECOND;
const CLOSED_MINUTES_SHOWN = 30;
/** However many sectors there are, the closed minutes fit in one reply. */
const SECTOR_COUNTS_SHOWN = 1_000;

export const TABLES_ROW = 'tables';
/** When our own orders were last turned on. A shard that restarts may send earlier ones. */
const OWN_SINCE_ROW = 'own-since';
type Source = 'fix' | 'own';
type Message<Type> = Extract<FlowMessage, { type: Type }>;

export interface FlowTables extends FlowSettings {
  readonly sectors: readonly Sector[];
}

export interface MinuteActivity extends Pick<MinuteCounts, 'date' | 'timeslice'> {
  readonly start: string;
  readonly isOpen: boolean;
  readonly sectors: readonly (SectorCount & { readonly maxOrders: number | null })[];
}

export interface SourceActivity extends Pick<FlowState, 'counted' | 'leftOut' | 'unknownSymbols'> {
  /** Oldest first. */
  readonly minutes: readonly MinuteActivity[];
}

export interface Activity extends FlowSettings, Record<Source, SourceActivity> {
  readonly sectors: readonly string[];
}

/** Order flow in a cluster. A minute's alerts are stored in one step with its closing. */
class FlowActor implements Actor<never, unknown, FlowMessage, AlertEvent> {
  readonly finished = false;
  private tables: FlowTables;
  private index!: SectorIndex;
  private flows!: Record<Source, OrderFlow>;
  private readonly justClosed: MinuteCounts[] = [];
  private readonly closed: Record<Source, RecentRows<MinuteCounts>>;
  private readonly ids: RecentRows<readonly number[]>;
  private readonly requests: RecentRequests;

  /** The runtime keeps `rows` up to date with each step. */
  constructor(private readonly rows: Rows) {
    this.tables = (rows.get(TABLES_ROW) as FlowTables) ?? { sectors: [], calendar: 'us-equity', ownOrders: false };
    const weight = ({ sectors }: MinuteCounts): number =>
      Math.max(sectors.length, SECTOR_COUNTS_SHOWN / CLOSED_MINUTES_SHOWN);
    this.closed = bySource((source) => new RecentRows(`closed/${source}/`, SECTOR_COUNTS_SHOWN, weight, rows));
    this.ids = new RecentRows('ids/', IDS_REMEMBERED, ({ length }) => length, rows);
    this.requests = new RecentRequests(rows);
    this.openFlows();
  }

  get deadline(): Micros {
    return this.flows.own.firstEnd + WAIT_FOR_OWN_ORDERS;
  }

  receive(message: FlowMessage, step: Step): void {
    this.requests.once(message, step, () => {
      if (message.type === 'fix') return this.takeFix(message, step);
      if (message.type === 'own') return this.takeOwn(message, step);
      if (message.type === 'show-activity') return { ok: true, ...this.activity };
      if (!this.tables.ownOrders) step.put(OWN_SINCE_ROW, step.time);
      step.put(TABLES_ROW, (this.tables = { ...message.settings, sectors: message.batch }));
      this.openFlows();
      return { ok: true };
    });
  }

  wake(step: Step): void {
    this.flows.own.closeBefore(step.time - WAIT_FOR_OWN_ORDERS);
    this.store('own', step);
  }

  fail(reason: string, step: Step): void {
    step.emit({ type: 'alert', time: step.time, code: 'step_failed', message: `Orders were not counted: ${reason}` });
  }

  private openFlows(): void {
    const index = (this.index = new SectorIndex(this.tables.sectors));
    const onClosed = (minute: MinuteCounts): void => void this.justClosed.push(minute);
    const options = { index, calendar: calendarOf(this.tables.calendar), onClosed };
    this.flows = bySource(
      (source) => new OrderFlow({ ...options, isInOrder: source === 'fix' }, this.rows.get(source) as FlowState),
    );
    for (const ids of this.ids.rows.values()) for (const id of ids) this.flows.fix.ids.add(id);
  }

  private takeFix({ batch, leftOut, end }: Message<'fix'>, step: Step): Reply<{ counted: number; leftOut: LeftOut }> {
    if (this.tables.sectors.length === 0)
      return refusal('invalid_state', 'there are no sectors yet: load them with "tranche surveil --live --sectors"');
    const flow = this.flows.fix;
    const before = flow.state;
    addLeftOut(flow.leftOut, leftOut);
    for (const row of batch) flow.take(orderOf(row));
    // No later timeslice follows the last of a session until the next opens, so an order after the close ends it too.
    const latest = batch.at(-1)?.[0] ?? 0;
    if (end) flow.closeBefore(Infinity);
    else if (latest >= flow.firstEnd && !calendarOf(this.tables.calendar).isOpen(flow.firstEnd))
      flow.closeBefore(flow.firstEnd);
    const ids = batch.map(([, , , id]) => id).filter(Boolean);
    if (ids.length > 0) this.ids.add(ids, step);
    const after = this.store('fix', step);
    const added = Object.entries(after.leftOut).map(([reason, count]) => [
      reason,
      count - (before.leftOut[reason as keyof LeftOut] ?? 0),
    ]);
    const inBatch = Object.fromEntries(added.filter(([, count]) => count)) as LeftOut;
    return { ok: true, counted: after.counted - before.counted, leftOut: inBatch };
  }

  /** A shard sends its children in the order of its journal, and sends them again after a restart. */
  private takeOwn({ batch, shard }: Message<'own'>, step: Step): Reply<object> {
    const [position, index] = (this.rows.get(`taken/${shard}`) as [number, number] | undefined) ?? [0, 0];
    const fresh = batch.filter((it) => (it.position - position || it.index - index) > 0);
    const last = fresh.at(-1);
    if (!last || !this.tables.ownOrders) return { ok: true };
    const since = this.rows.get(OWN_SINCE_ROW) as Micros;
    for (const { order } of fresh) if (order[0] >= since) this.flows.own.take(orderOf(order));
    step.put(`taken/${shard}`, [last.position, last.index]);
    this.store('own', step);
    return { ok: true };
  }

  private store(source: Source, step: Step): FlowState {
    for (const minute of this.justClosed.splice(0)) {
      this.closed[source].add(minute, step);
      for (const alert of flowAlerts(minute, this.index)) {
        const { sector, orderCount, totalShares, timeslice, date, maxOrders } = alert;
        const orders = `${orderCount} ${source === 'own' ? 'of our own orders' : 'orders'} for ${totalShares} shares`;
        const message = `${sector} had ${orders} in timeslice ${timeslice} of ${date}; its norm is ${maxOrders}`;
        step.emit({
          type: 'alert',
          time: minute.start + MINUTE,
          code: 'order_flow',
          message,
          details: { ...alert, source },
        });
      }
    }
    const { state } = this.flows[source];
    step.put(source, state);
    return state;
  }

  private get activity(): Activity {
    const { sectors, ...settings } = this.tables;
    const view = (minute: MinuteCounts, isOpen: boolean): MinuteActivity => ({
      ...minute,
      start: toIso(minute.start),
      isOpen,
      sectors: minute.sectors.map((it) => ({
        ...it,
        maxOrders: this.index.normOf(it.sector, minute.timeslice) ?? null,
      })),
    });
    const sources = bySource((source) => {
      const { open, closedBefore, ...counts } = this.flows[source].state;
      const closed = [...this.closed[source].rows.values()].map((minute) => view(minute, false));
      return { ...counts, minutes: [...closed, ...open.map((minute) => view(minute, true))] };
    });
    return { ...settings, sectors: sectors.map(({ name }) => name), ...sources };
  }
}

function bySource<Value>(make: (source: Source) => Value): Record<Source, Value> {
  return { fix: make('fix'), own: make('own') };
}

export const flowKind: ActorKind<never, unknown, FlowMessage> = {
  name: FLOW_KIND,
  storage: 'checkpoint',
  abridge,
  restore: (_key, _state, rows) => new FlowActor(rows),
};
