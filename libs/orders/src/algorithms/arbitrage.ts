import {
  Decimal,
  decimalOf,
  decimalSchema,
  instrumentKey,
  instrumentName,
  instrumentRefSchema,
} from '@tranche/contracts';
import { seconds, type Micros, type Refusal } from '@tranche/contracts';
import * as z from 'zod';
import { defineAlgorithm, type Proposal } from '../algorithm';
import type { OrderDesk } from '../desk';
import { contractsFor, minimumQuantity } from '../sizing';
import { invalid, unknownInstrument } from '../terms';
import { keepHedged } from './arbitrage-hedge';
import { bookFills, emptyLedger, heldQuantity, reportOf, type Ledger } from './arbitrage-ledger';
import { checkClip, clipParameters, sendClip, timeOutChildren } from './iceberg';

const parameters = clipParameters
  .extend({
    future: instrumentRefSchema,
    entryBasis: decimalSchema,
    exitBasis: decimalSchema.default('0'),
    hedge: z.boolean().default(true),
  })
  .refine(({ entryBasis, exitBasis }) => Number(entryBasis) > Number(exitBasis), {
    path: ['entryBasis'],
    error: 'must be above exitBasis',
  });
type Parameters = z.output<typeof parameters>;

export interface Round {
  readonly ledger: Ledger;
  /** From the exit signal until the round is flat. */
  readonly closing: boolean;
  /** Since when the legs have been out of step. */
  readonly unhedgedSince?: Micros;
  readonly stuck?: boolean;
}

/** Buys spot while the future is rich, hedged in that future, and sells it when the basis has closed. */
export const arbitrage = defineAlgorithm({
  type: 'arbitrage',
  parameters,
  check: (proposal, given) => checkSpot(proposal) ?? checkClip(proposal, given) ?? checkFuture(proposal, given),
  hedgeIn: ({ hedge, future }) => (hedge ? future : undefined),
  start: (desk): Round => ({ ledger: emptyLedger(desk.instrument.contractSize), closing: false }),
  report: (_, { ledger }) => reportOf(ledger),

  tend(desk, given, stored) {
    const ledger = bookFills(desk, stored.ledger, given.hedge);
    const hedging = watchHedge(desk, given, stored, given.hedge && keepHedged(desk, ledger));
    const held = heldQuantity(ledger);
    const close = desk.leg('close');
    const holdsSpot = held.gte(close.minimum) || close.children.length > 0;
    const inRound = holdsSpot || desk.children.length > 0;
    const isLive = desk.state === 'Placing' || desk.state === 'Pause';
    const mustFlatten = isLive ? desk.time >= desk.endAt : desk.state === 'Terminate' && desk.flatten;
    const closing = inRound && (stored.closing || (desk.state === 'Placing' && basisIs(desk, given, 'atMost')));

    if (mustFlatten || (closing && desk.state === 'Placing')) {
      // Our own resting buy must be gone before we sell into the bid.
      if (!desk.cancel() && close.children.length === 0) close.send(held);
      timeOutChildren(desk, close, given.timeoutSeconds);
    } else {
      close.cancel();
    }
    if (hedging.unhedgedSince !== undefined || (holdsSpot && (isLive || mustFlatten))) {
      const short = given.hedge ? `, against ${ledger.short} ${given.future.symbol} sold` : '';
      desk.holds(`${held.toFixed()} ${desk.request.symbol}${short}`);
    }
    return { ledger, closing, ...hedging };
  },

  decide(desk, given, round) {
    let { ledger } = round;
    const mayBuy = desk.children.length === 0 && !round.closing && round.unhedgedSince === undefined;
    if (mayBuy && basisIs(desk, given, 'atLeast')) {
      sendClip(desk, given);
      if (desk.children.length > 0) {
        ledger = { ...ledger, newLot: true };
        basisIs(desk, given, 'atMost');
      }
    }
    timeOutChildren(desk, desk, given.timeoutSeconds);
    return ledger === round.ledger ? round : { ...round, ledger };
  },
});

/** Compares the basis with the entry or the exit level. If it is not there yet, the order is woken when it is. */
function basisIs(desk: OrderDesk, given: Parameters, bound: 'atLeast' | 'atMost'): boolean {
  const [spot, future] = [desk.book(), desk.book(given.future)];
  if (!spot || !future) return false;
  const level = bound === 'atLeast' ? given.entryBasis : given.exitBasis;
  const comparison = future.mid.cmp(spot.mid.times(decimalOf(level).plus(1)));
  if (bound === 'atLeast' ? comparison >= 0 : comparison <= 0) return true;
  const { venue, symbol } = desk.request;
  desk.wakeOn({ on: 'basis', spot: { venue, symbol }, future: given.future, [bound]: level });
  if (desk.children.length === 0) desk.waitFor(`the basis to ${bound === 'atLeast' ? 'rise' : 'fall'} to ${level}`);
  return false;
}

function watchHedge(desk: OrderDesk, given: Parameters, round: Round, isOutOfStep: boolean): Partial<Round> {
  if (!isOutOfStep) return {};
  const { unhedgedSince = desk.time } = round;
  const stuckAt = unhedgedSince + seconds(given.timeoutSeconds);
  desk.waitFor(`its hedge in ${instrumentName(given.future)}`);
  if (desk.time < stuckAt) {
    desk.wakeAt(stuckAt);
    return { unhedgedSince };
  }
  desk.cancel();
  const message = `Order ${desk.request.id} has not been fully hedged in ${instrumentName(given.future)} for ${given.timeoutSeconds} s`;
  if (!round.stuck) desk.alert('hedge_stuck', message);
  return { unhedgedSince, stuck: true };
}

function checkSpot({ request, instrument }: Proposal): Refusal | undefined {
  if (request.side !== 'buy') return invalid('side', 'an arbitrage buys the spot leg');
  if (request.finishSeconds) return invalid('finishSeconds', 'an arbitrage buys only on the basis');
  if (instrument.inverse) return invalid('symbol', 'the spot leg cannot be an inverse contract');
  if (instrument.settlementDays === 0) return undefined;
  return invalid('symbol', `what an arbitrage buys of ${instrumentName(instrument)} could not be sold on the same day`);
}

function checkFuture(proposal: Proposal, given: Parameters): Refusal | undefined {
  const { instrument: spot, request } = proposal;
  const future = proposal.instrumentOf(given.future);
  if (!future) return unknownInstrument(proposal.instruments, given.future, 'algo.future');
  if (instrumentKey(future) === instrumentKey(spot)) return invalid('algo.future', 'must not be the spot leg');

  const takerBps = proposal.takerFeeBps(spot).plus(given.hedge ? proposal.takerFeeBps(future) : 0);
  const feeBps = takerBps
    .times(2)
    .plus(spot.sellTaxBps)
    .plus(given.hedge ? future.sellTaxBps : 0);
  const edgeBps = Decimal.sub(given.entryBasis, given.exitBasis).times(10_000);
  if (edgeBps.lt(feeBps)) {
    proposal.warn(
      `entry less exit is ${edgeBps.toFixed()} bps, under the ${feeBps.toFixed()} bps of fees on a round trip`,
    );
  }

  const price = proposal.midOf(future) ?? proposal.midOf(spot);
  if (!given.hedge || (!price && (request.notional || future.inverse))) return undefined;
  const clip = Decimal.min(given.clip, proposal.size);
  const units = request.notional ? clip.div(proposal.midOf(spot) ?? price!) : clip.times(spot.contractSize);
  const minimum = minimumQuantity(future, price);
  if (contractsFor(future, units, price ?? 1).gte(minimum)) return undefined;
  return invalid(
    'algo.clip',
    `its hedge would be under the minimum of ${minimum.toFixed()} for ${instrumentName(future)}`,
  );
}
