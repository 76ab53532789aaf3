import {
  orderAddress,
  portfolioAddress,
  refusal,
  SECOND,
  type AlertEvent,
  type Exposure,
  type Grant,
  type KillView,
  type MarketView,
  type Micros,
  type OpeningPosition,
  type PortfolioLimits,
} from '@tranche/contracts';
import type { Actor } from '@tranche/runtime';
import type { LimitChanges, LimitsRequest } from '../commands';
import { KILL_SWITCH_ADDRESS, type KillSwitchMessage } from '../kill/messages';
import { isNewDay, reviewBreach, sendHolds } from './daily-loss';
import { takeFills } from './fills';
import { emptied, sameLeg, withinGrant } from './legs';
import { addsRisk, breachOf, type Outlook } from './limit-checks';
import { OpenTotals } from './open-totals';
import { OrderRows } from './order-rows';
import { Positions } from './positions';
import type { Prices } from './prices';
import type { CountedLeg, OrderRow, PortfolioRow, PortfolioState, PortfolioStep } from './stored';
import { holdingsOf, type PortfolioView } from './view';

const MARK_INTERVAL = SECOND;
const REMEMBERED_REQUESTS = 16;
const UNUSED: PortfolioState = {
  format: 1,
  changedLimits: {},
  requestIds: [],
  markedAt: 0,
  holdVersion: 0,
  breach: null,
};

/** `market` is the trigger that brings opening positions their first price. */
export type PortfolioMessage = Exposure | LimitsRequest | { readonly type: 'show' } | { readonly type: 'market' };

export interface PortfolioSetup {
  readonly name: string;
  readonly limits: PortfolioLimits;
  /** True where orders can reach a broker, so that `maxOrderNotional` cannot be removed. */
  readonly needsOrderLimit: boolean;
  readonly opening: readonly OpeningPosition[];
  readonly prices: Prices;
  readonly market: MarketView;
  readonly kills: KillView;
}

export class Portfolio implements Actor<PortfolioState, PortfolioRow, PortfolioMessage, AlertEvent> {
  readonly finished = false;
  private readonly outlook: Outlook;
  private readonly orders: OrderRows;
  private limits: PortfolioLimits;

  constructor(
    private readonly setup: PortfolioSetup,
    private state: PortfolioState = UNUSED,
    rows: readonly PortfolioRow[],
  ) {
    const { prices, opening } = setup;
    const stored = rows.filter((row) => row.kind === 'position');
    this.outlook = { prices, positions: new Positions(prices, opening, stored), open: new OpenTotals(prices) };
    this.orders = new OrderRows(this.outlook.open);
    for (const row of rows) if (row.kind === 'order') this.orders.load(row);
    this.limits = limitsWith(setup, state.changedLimits);
    this.awaitFirstPrices();
  }

  get deadline(): Micros {
    const isWatching = this.limits.maxDailyLoss !== undefined && this.orders.live.size > 0;
    return isWatching ? this.state.markedAt + MARK_INTERVAL : Infinity;
  }

  receive(message: PortfolioMessage, step: PortfolioStep): void {
    if (message.type === 'show') return step.reply({ ok: true, portfolio: this.view(step.time) });
    if (this.state === UNUSED) {
      const registration: KillSwitchMessage = { type: 'register', portfolio: this.setup.name };
      step.send(KILL_SWITCH_ADDRESS, 'register', registration);
      this.save({}, step);
    }
    if (message.type === 'exposure') this.takeExposure(message, step);
    else if (message.type === 'limits') this.changeLimits(message, step);
    else {
      this.outlook.positions.mark(this.outlook.positions.unmarked, step);
      this.awaitFirstPrices();
    }
  }

  wake(step: PortfolioStep): void {
    this.watchLoss(step);
  }

  fail(reason: string, step: PortfolioStep): void {
    if (this.deadline <= step.time) this.save({ markedAt: step.time }, step);
    this.alert('step_failed', `portfolio ${this.setup.name} could not take a step: ${reason}`, step);
  }

  private takeExposure(exposure: Exposure, step: PortfolioStep): void {
    const { orderId: id, version, ask, finished } = exposure;
    const before = this.orders.get(id);
    const known = before?.grant?.ask === ask ? before?.grant : undefined;
    if (before && version <= before.version) return known && this.answer(id, known, step);

    const earlier = before?.legs ?? exposure.counted ?? [];
    const shown = takeFills(this.outlook, exposure, earlier, step);
    const isUngranted = ask !== undefined && (!known || known.refused !== undefined);
    const legs = isUngranted ? shown.map((leg) => withinGrant(leg, sameLeg(earlier, leg))) : shown;
    const row: OrderRow = { kind: 'order', id, version, legs, grant: known };
    if (finished) {
      const filled = legs.filter((leg) => leg.filledQuantity !== '0').map(emptied);
      this.orders.put({ kind: 'order', id, version, legs: filled, grant: known, finishedAt: step.time }, step);
    } else this.orders.put(row, step);
    this.watchLoss(step);
    if (ask === undefined || finished) return;
    this.answer(id, known ?? this.decide(row, ask, shown, step), step);
  }

  private decide(row: OrderRow, ask: number, asked: readonly CountedLeg[], step: PortfolioStep): Grant {
    this.orders.load({ ...row, legs: asked });
    // `withinGrant` has replaced just the legs that ask for more.
    const growing = asked.filter((leg, index) => leg !== row.legs[index]);
    const reason = growing.map((leg) => this.objection(leg, step.time)).find((it) => it !== undefined);
    const message = `portfolio ${this.setup.name}: ${reason}`;
    const grant: Grant = { type: 'grant', ask, ...(reason && { refused: { code: 'risk_limit', message } }) };
    this.orders.put({ ...row, legs: reason ? row.legs : asked, grant }, step);
    return grant;
  }

  private objection(leg: CountedLeg, time: Micros): string | undefined {
    if (this.setup.kills.isEngaged(this.setup.name)) return 'the kill switch is engaged';
    const { breach } = this.state;
    return breach && addsRisk(this.outlook, leg) ? breach.reason : breachOf(this.outlook, leg, this.limits, time);
  }

  private answer(id: string, grant: Grant, step: PortfolioStep): void {
    step.send(orderAddress(id), `grant ${id}`, grant);
  }

  private changeLimits({ limits, operator, requestId }: LimitsRequest, step: PortfolioStep): void {
    if (limits.maxOrderNotional === null && this.setup.needsOrderLimit) {
      const field = 'limits.maxOrderNotional';
      return step.reply(refusal('invalid_request', `${field}: cannot be removed while a FIX venue is in use`, field));
    }
    const { changedLimits, requestIds } = this.state;
    if (requestId === undefined || !requestIds.includes(requestId)) {
      const changes = Object.entries(limits).filter(([, value]) => value !== undefined);
      const remembered = requestId === undefined ? requestIds : [...requestIds, requestId].slice(-REMEMBERED_REQUESTS);
      this.save({ changedLimits: { ...changedLimits, ...Object.fromEntries(changes) }, requestIds: remembered }, step);
      this.limits = limitsWith(this.setup, this.state.changedLimits);
      const list = changes.map(([name, value]) => `${name} ${value ?? 'removed'}`).join(', ');
      const by = operator === undefined ? '' : ` by ${operator}`;
      this.alert('limits_changed', `limits of portfolio ${this.setup.name} were changed${by}: ${list}`, step);
      this.watchLoss(step);
    }
    step.reply({ ok: true, portfolio: this.view(step.time) });
  }

  private watchLoss(step: PortfolioStep): void {
    const { outlook } = this;
    const limit = this.limits.maxDailyLoss;
    const { markedAt } = this.state;
    if (limit !== undefined && (step.time >= markedAt + MARK_INTERVAL || isNewDay(outlook, markedAt, step.time))) {
      outlook.positions.mark(outlook.positions.instruments, step);
      this.save({ markedAt: step.time }, step);
    }
    const breach = reviewBreach(this.state.breach, limit, outlook, step.time);
    if (breach === this.state.breach) return;
    const version = this.state.holdVersion + 1;
    this.save({ breach, holdVersion: version }, step);
    sendHolds(
      { type: 'hold', version, ...(breach && { reason: breach.reason }) },
      this.orders.live.values(),
      outlook,
      step,
    );
    if (breach) this.alert('daily_loss', `portfolio ${this.setup.name}: ${breach.reason}`, step);
  }

  private awaitFirstPrices(): void {
    const triggers = [...this.outlook.positions.unmarked].map((instrument) => ({ on: 'book', instrument }) as const);
    this.setup.market.watch(portfolioAddress(this.setup.name), triggers);
  }

  private view(time: Micros): PortfolioView {
    const holdings = holdingsOf(this.outlook, this.orders.live.size, time);
    const { breach } = this.state;
    const hold = breach && !isNewDay(this.outlook, breach.at, time) ? breach.reason : null;
    return { name: this.setup.name, limits: this.limits, hold, ...holdings };
  }

  private save(changes: Partial<PortfolioState>, step: PortfolioStep): void {
    step.save((this.state = { ...this.state, ...changes }));
  }

  private alert(code: string, message: string, step: PortfolioStep): void {
    step.emit({ type: 'alert', time: step.time, code, message, portfolio: this.setup.name });
  }
}

function limitsWith({ limits, needsOrderLimit }: PortfolioSetup, changes: LimitChanges): PortfolioLimits {
  const changed = { ...limits, ...changes };
  if (needsOrderLimit) changed.maxOrderNotional ??= limits.maxOrderNotional;
  return Object.fromEntries(Object.entries(changed).filter(([, value]) => typeof value === 'string'));
}
