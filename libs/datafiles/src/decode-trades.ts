import type { Micros } from '@tranche/contracts';
import { BrokenCell } from './broken-row';
import { NumberColumn, type Decoder, type DecoderContext, type Origin } from './decoder';
import { addSkipped } from './skipped';
import type { Vectors } from './vectors';

export function required(value: number, field: 'price' | 'quantity' | 'volume'): number {
  if (Number.isNaN(value)) throw new BrokenCell(field, 'is not a number; fill it in or remove the row');
  return value;
}

export class TradeDecoder implements Decoder {
  private readonly price: NumberColumn;
  private readonly quantity: NumberColumn;
  private readonly side: NumberColumn;
  private readonly order: NumberColumn;
  private readonly isTrade: NumberColumn;

  constructor(private readonly context: DecoderContext) {
    const { layout, columns } = context.file;
    const hasOrders = Boolean(context.statistics && columns.buyOrder && columns.sellOrder);
    this.price = new NumberColumn(context, 'price');
    this.quantity = new NumberColumn(context, 'quantity');
    this.side = new NumberColumn(context, 'side');
    this.order = new NumberColumn(context, 'CASE side WHEN 1 THEN buyOrder WHEN -1 THEN sellOrder END', hasOrders);
    this.isTrade = new NumberColumn(context, `coalesce(${layout.tradeWhen}, false)::DOUBLE`, Boolean(layout.tradeWhen));
  }

  load(vectors: Vectors): void {
    for (const column of [this.price, this.quantity, this.side, this.order, this.isTrade]) column.load(vectors);
  }

  decode(row: number, time: Micros, { instrument, prices, quantities }: Origin): void {
    if (this.isTrade.at(row) === 0) return;
    const price = required(prices.scale(this.price.at(row), 'price'), 'price');
    const quantity = required(quantities.scale(this.quantity.at(row), 'quantity'), 'quantity');
    if (price === 0 || quantity === 0) return addSkipped(this.context.skipped, 'trades with a price or size of zero');
    const side = this.side.at(row);
    if (Number.isNaN(side))
      throw this.context.file.columns.side
        ? new BrokenCell('side', 'is not a side; write buy or sell, or leave it empty')
        : new BrokenCell('buyerIsMaker', 'is neither true nor false; correct it');
    this.context.trades.trade(time, instrument, price, quantity, side, this.order.at(row));
  }
}
