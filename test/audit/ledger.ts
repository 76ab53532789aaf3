import type { ChildOrder, ExecutionReport, FillEvent, InstrumentRef, TradingEvent } from '@tranche/contracts';
import type { LegName, OrderState } from '@tranche/orders';
import type { StepRecord } from '@tranche/runtime';
import type { Evidence, Finding, JournalItem, Rule } from './evidence';
import { exact } from './exact';
import { listingsOf, type Listing } from './market-facts';

export interface Progress {
  quantity: bigint;
  notional: bigint;
  fees: bigint;
  isClosed: boolean;
}

export interface Child {
  readonly sent: ChildOrder;
  readonly leg: LegName;
  readonly listing: Listing;
  readonly price: bigint;
  readonly quantity: bigint;
  /** What has happened at the venue, added up from its fills. */
  readonly venue: Progress;
  /** What the order has been told. */
  heard: Progress;
  heardVersion: number;
}

export interface Parent {
  readonly id: string;
  readonly listing: Listing;
  state: OrderState;
  readonly children: Child[];
}

/** One journalled step, and what it meant. */
export interface Moment extends Omit<JournalItem, 'record'> {
  readonly step: StepRecord;
  readonly input: { readonly type?: string; readonly requestId?: string };
  /** Set for a step that saved an order's state. */
  readonly parent?: Parent;
  readonly before?: OrderState;
  readonly sent: readonly Child[];
  /** A report that was news to the order. */
  readonly heard?: { readonly child: Child; readonly report: ExecutionReport };
  readonly fills: readonly { readonly child: Child; readonly fill: FillEvent }[];
  /** The reports that a venue stored. */
  readonly reports: readonly { readonly child: Child; readonly report: ExecutionReport }[];
}

export interface Check {
  onRecord?(item: JournalItem): void;
  onStep?(moment: Moment): void;
  atEnd?(): void;
}

const untouched = (): Progress => ({ quantity: 0n, notional: 0n, fees: 0n, isClosed: false });

export const hasEnded = (state: string): boolean => state === 'Placed' || state === 'TimedOut' || state === 'Terminate';
export const openingChildren = ({ children }: Parent): Child[] => children.filter(({ leg }) => leg === 'open');

/** The auditor's own books: every order and child as of the step that it has read. */
export class Ledger {
  readonly parents = new Map<string, Parent>();
  readonly children = new Map<string, Child>();
  readonly findings: Finding[] = [];
  readonly listing: (instrument: InstrumentRef) => Listing;

  constructor(readonly evidence: Evidence) {
    this.listing = listingsOf(evidence);
  }

  find(rule: Rule, message: string): void {
    this.findings.push({ rule, message });
  }

  read({ shard, position }: JournalItem, step: StepRecord): Moment {
    const input = (step.input ?? {}) as Moment['input'];
    const events = (step.events ?? []) as TradingEvent[];
    const plain = { shard, position, step, input, sent: [], fills: [], reports: [] };
    if (step.actor.startsWith('venue/')) return { ...plain, ...this.readVenue(step, events) };
    if (!step.actor.startsWith('order/') || step.state === undefined) return plain;

    const state = step.state as OrderState;
    const { request } = state.context;
    const known = this.parents.get(request.id);
    const parent = known ?? { id: request.id, listing: this.listing(request), state, children: [] };
    const before = known?.state;
    parent.state = state;
    this.parents.set(parent.id, parent);
    const heard = input.type === 'report' ? this.hear(input as ExecutionReport) : undefined;
    const sent = events.flatMap((it) =>
      it.type === 'child' && it.status === 'working' ? this.send(parent, it.child) : [],
    );
    return { ...plain, parent, before, heard, sent };
  }

  private send(parent: Parent, sent: ChildOrder): Child {
    if (this.children.has(sent.id)) this.find('executed twice', `the id ${sent.id} was given to two children`);
    const listing = this.listing(sent);
    const isOwnSide = sent.side === parent.state.context.request.side;
    const leg = listing === parent.listing ? (isOwnSide ? 'open' : 'close') : isOwnSide ? 'unhedge' : 'hedge';
    const [price, quantity] = [exact(sent.price), exact(sent.quantity)];
    const child: Child = {
      sent,
      leg,
      listing,
      price,
      quantity,
      venue: untouched(),
      heard: untouched(),
      heardVersion: 0,
    };
    this.children.set(sent.id, child);
    parent.children.push(child);
    return child;
  }

  private hear(report: ExecutionReport): Moment['heard'] {
    const child = this.children.get(report.childId);
    if (!child || child.heard.isClosed || report.version <= child.heardVersion) return undefined;
    child.heardVersion = report.version;
    child.heard = {
      quantity: exact(report.filledQuantity),
      notional: exact(report.filledNotional),
      fees: exact(report.fees),
      isClosed: report.status !== 'working',
    };
    return { child, report };
  }

  private readVenue(step: StepRecord, events: readonly TradingEvent[]): Pick<Moment, 'fills' | 'reports'> {
    const fills = events.flatMap((fill) => {
      const child = fill.type === 'fill' && this.sentChild(fill.childId);
      if (!child) return [];
      if (child.venue.isClosed) this.find('executed twice', `${fill.childId} filled after the venue had closed it`);
      child.venue.quantity += exact(fill.quantity);
      child.venue.notional += child.listing.notional(exact(fill.quantity), exact(fill.price));
      child.venue.fees += exact(fill.fee);
      return { child, fill };
    });
    const reports = (step.rows ?? []).flatMap(([, row]) => {
      const report = (row as { report?: ExecutionReport } | null)?.report;
      const child = report && this.sentChild(report.childId);
      // A venue forgets a closed child in the end, and then refuses a late repeat as if it were new.
      if (!child || (child.venue.isClosed && report.status !== 'working')) return [];
      if (child.venue.isClosed) this.find('executed twice', `${report.childId} was opened again after it had closed`);
      child.venue.isClosed = report.status !== 'working';
      return { child, report };
    });
    return { fills, reports };
  }

  private sentChild(id: string): Child | undefined {
    const child = this.children.get(id);
    if (!child) this.find('journal', `a venue acted on ${id}, which no order had stored`);
    return child;
  }
}
