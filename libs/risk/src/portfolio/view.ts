import {
  Decimal,
  instrumentKey,
  ZERO,
  type DecimalText,
  type Instrument,
  type InstrumentRef,
  type Micros,
  type PortfolioLimits,
} from '@tranche/contracts';
import type { Outlook } from './limit-checks';
import { dayProfitOf, netProfitOf, priceOf, unrealizedOf } from './position';
import type { PositionRow } from './stored';

/** Money is in the instrument's settlement currency. A figure that needs a price is null while there is none. */
export interface PositionView extends InstrumentRef {
  /** Negative for a short position. */
  readonly quantity: DecimalText;
  readonly averagePrice: DecimalText | null;
  readonly markPrice: DecimalText | null;
  /** Before fees. */
  readonly realizedPnl: DecimalText;
  readonly unrealizedPnl: DecimalText | null;
  readonly fees: DecimalText;
  readonly netPnl: DecimalText | null;
  /** What live orders may still fill. */
  readonly openBuyQuantity: DecimalText;
  readonly openSellQuantity: DecimalText;
}

export interface PortfolioView {
  readonly name: string;
  readonly limits: PortfolioLimits;
  /** Why orders that add risk are held, or null. */
  readonly hold: string | null;
  readonly exposure: {
    readonly liveOrders: number;
    readonly openNotional: DecimalText;
    /** Today's profit after fees, in the quote currency. */
    readonly dailyPnl: DecimalText;
  };
  readonly positions: readonly PositionView[];
}

export function holdingsOf(
  outlook: Outlook,
  liveOrders: number,
  time: Micros,
): Pick<PortfolioView, 'exposure' | 'positions'> {
  const held = [...outlook.positions.instruments]
    .sort((a, b) => (instrumentKey(a) < instrumentKey(b) ? -1 : 1))
    .map((instrument) => ({ instrument, position: outlook.positions.at(instrument, time) }));
  const dailyPnl = held.reduce((sum, { instrument, position }) => sum.plus(dayProfitOf(position, instrument)), ZERO);
  return {
    exposure: { liveOrders, openNotional: outlook.open.notional().total.toFixed(), dailyPnl: dailyPnl.toFixed() },
    positions: held.map(({ instrument, position }) => positionView(position, instrument, outlook)),
  };
}

function positionView(position: PositionRow, instrument: Instrument, { open }: Outlook): PositionView {
  const { venue, symbol, quantity, cost, fees } = position;
  const hasPrice = quantity !== '0' && cost !== undefined;
  return {
    venue,
    symbol,
    quantity,
    averagePrice: hasPrice ? priceOf(instrument, new Decimal(quantity), new Decimal(cost)).toFixed() : null,
    markPrice: position.mark ?? null,
    realizedPnl: position.realized,
    unrealizedPnl: unrealizedOf(position, instrument)?.toFixed() ?? null,
    fees,
    netPnl: netProfitOf(position, instrument)?.toFixed() ?? null,
    openBuyQuantity: open.quantity(instrument, 'buy').toFixed(),
    openSellQuantity: open.quantity(instrument, 'sell').toFixed(),
  };
}
