import type { Field } from './source';

/**
 * - `book`: a whole book a row. `update`: one level's new size a row. `quote`: one exchange's best prices a row.
 * - `trade` and `candle`: one a row.
 */
export type RowKind = 'book' | 'update' | 'quote' | 'trade' | 'candle';

/** Column names for each field, the preferred one first. Case and punctuation do not count; `#` is a level's number. */
type Names = Readonly<Partial<Record<Field, string>>>;

export interface Layout {
  readonly name: string;
  readonly kind: RowKind;
  readonly needs: Names;
  readonly takes?: Names;
  /** The columns in order, for each form of the file that comes without a header. */
  readonly headerless?: readonly string[];
  /** Rows to leave out: the reason, and an SQL condition on the fields. */
  readonly leaveOut?: Readonly<Record<string, string>>;
  /** For books that also carry trades: the SQL condition that marks one. */
  readonly tradeWhen?: string;
  /** Where no flag names the aggressor, it is the later of the two orders. */
  readonly sideFromOrders?: boolean;
  readonly timezone?: string;
  /** The scale of prices, where the file writes them as large whole numbers. */
  readonly fixedPointScale?: number;
  /** Times of 14 or 15 digits are HHMMSS and nanoseconds. */
  readonly nanosecondClock?: boolean;
  readonly symbolInFileName?: RegExp;
}

const TIME = 'time timestamp datetime tradeTime updateTime tsMs ts';
const SYMBOL = 'symbol securityId ticker';
const WHERE = { date: 'date tradeDate', venue: 'venue exchange', symbol: SYMBOL };

const TARDIS = { time: 'localTimestamp', venue: 'exchange', symbol: 'symbol' };

const CHINA = { timezone: 'Asia/Shanghai' };
const CHINA_TOTALS = {
  lastPrice: 'lastPrice lastPx',
  totalVolume: 'totalVolume totalVolumeTrade tradVolume',
  openPrice: 'openPrice openPx',
  highPrice: 'highPrice highPx',
  lowPrice: 'lowPrice lowPx',
  totalAmount: 'totalAmount totalValueTrade turnover',
  totalTrades: 'totalTrades numTrades tradNumber turnNum',
  totalBuyVolume: 'totalBuyVolume totalBidQty totalBidVol',
  totalSellVolume: 'totalSellVolume totalOfferQty totalAskVol',
  buyAvgPrice: 'buyAvgPrice weightedAvgBidPx wAvgBidPri',
  sellAvgPrice: 'sellAvgPrice weightedAvgOfferPx wAvgAskPri',
};
// Vendors write the exchange's letter, or its character code.
const SHENZHEN_CANCELS = { 'cancel records': "recordType IN ('4', '52')" };

const TAQ = { timezone: 'America/New_York', nanosecondClock: true };
const TAQ_TIME = 'dt time_m time';
const TAQ_WHERE = { date: 'date', symbol: 'symbol sym_root', symbolSuffix: 'sym_suffix' };

const BINANCE = { symbolInFileName: /^([A-Z0-9_]+)-(?:trades|aggTrades|\d+(?:[smhdw]|mo))-\d{4}/ };

/** The first layout whose needs a header meets is the file's. */
export const LAYOUTS: readonly Layout[] = [
  {
    name: 'Tardis book snapshots',
    kind: 'book',
    needs: { ...TARDIS, bidPrice: 'bids#price', bidQty: 'bids#amount', askPrice: 'asks#price', askQty: 'asks#amount' },
  },
  {
    name: 'Tardis quotes',
    kind: 'book',
    needs: { ...TARDIS, bidPrice: 'bidPrice', bidQty: 'bidAmount', askPrice: 'askPrice', askQty: 'askAmount' },
  },
  {
    name: 'Tardis incremental books',
    kind: 'update',
    needs: { ...TARDIS, isSnapshot: 'isSnapshot', side: 'side', price: 'price', quantity: 'amount' },
  },
  {
    name: 'Tardis trades',
    kind: 'trade',
    needs: { ...TARDIS, price: 'price', quantity: 'amount' },
    takes: { side: 'side' },
  },
  {
    name: 'Databento MBP',
    kind: 'book',
    needs: {
      time: 'tsRecv tsEvent',
      bidPrice: 'bidPx#',
      bidQty: 'bidSz#',
      askPrice: 'askPx#',
      askQty: 'askSz#',
      recordType: 'action',
      side: 'side',
      price: 'price',
      quantity: 'size',
    },
    takes: { symbol: 'symbol' },
    tradeWhen: "recordType = 'T'",
    fixedPointScale: 1e9,
  },
  {
    ...CHINA,
    name: 'China Level-2 snapshots',
    kind: 'book',
    needs: {
      time: 'updateTime',
      symbol: 'securityId',
      bidPrice: 'bidPrice#',
      bidQty: 'bidVolume#',
      askPrice: 'askPrice#',
      askQty: 'askVolume#',
    },
    takes: { ...CHINA_TOTALS, date: WHERE.date, totalVolume: 'tradVolume volume' },
  },
  {
    ...CHINA,
    name: 'Shanghai Level-2 trades',
    kind: 'trade',
    needs: { time: 'tradTime', symbol: 'securityId', price: 'tradPrice', quantity: 'tradVolume' },
    takes: { date: WHERE.date, side: 'tradeBSFlag', buyOrder: 'tradeBuyNo', sellOrder: 'tradeSellNo' },
  },
  {
    ...CHINA,
    name: 'Shanghai Level-2 ticks',
    kind: 'trade',
    needs: { time: 'tickTime', symbol: 'securityId', recordType: 'type', price: 'price', quantity: 'qty' },
    takes: { date: WHERE.date, side: 'tickBSFlag', buyOrder: 'buyOrderNo', sellOrder: 'sellOrderNo' },
    leaveOut: { 'cancel records': "recordType = 'D'", 'order and status records': "recordType IN ('A', 'S')" },
  },
  {
    ...CHINA,
    name: 'Shenzhen Level-2 ticks',
    kind: 'trade',
    needs: {
      time: 'transactTime',
      recordType: 'execType',
      price: 'lastPx price',
      quantity: 'lastQty qty',
      buyOrder: 'bidApplSeqNum',
      sellOrder: 'offerApplSeqNum',
    },
    takes: { date: WHERE.date, symbol: 'securityId' },
    leaveOut: SHENZHEN_CANCELS,
    sideFromOrders: true,
  },
  {
    ...TAQ,
    name: 'TAQ quotes',
    kind: 'quote',
    needs: {
      time: TAQ_TIME,
      exchange: 'ex exchange',
      bidPrice: 'bid bid_price',
      bidQty: 'bidsiz bid_size',
      askPrice: 'ofr ask offer_price',
      askQty: 'ofrsiz asksiz offer_size',
    },
    takes: TAQ_WHERE,
  },
  {
    ...TAQ,
    name: 'TAQ trades',
    kind: 'trade',
    needs: {
      time: TAQ_TIME,
      price: 'price trade_price',
      quantity: 'size trade_volume',
      condition: 'cond tr_scond sale_condition',
    },
    takes: { ...TAQ_WHERE, exchange: 'ex exchange', correction: 'corr tr_corr trade_correction_indicator' },
    leaveOut: {
      'official open and close prints': "contains(condition, 'M') OR contains(condition, 'Q')",
      'corrected or cancelled trades': 'correction > 1',
    },
  },
  {
    ...BINANCE,
    name: 'Binance trades',
    kind: 'trade',
    needs: {
      time: 'time transactTime timestamp',
      price: 'price',
      quantity: 'qty quantity',
      buyerIsMaker: 'isBuyerMaker',
    },
    takes: { symbol: 'symbol' },
    headerless: [
      'id price qty quoteQty time isBuyerMaker',
      'id price qty quoteQty time isBuyerMaker isBestMatch',
      'id price qty firstId lastId time isBuyerMaker',
      'id price qty firstId lastId time isBuyerMaker isBestMatch',
    ],
  },
  {
    name: 'books',
    kind: 'book',
    needs: {
      time: TIME,
      bidPrice: 'bidPrice# bidPrice bidPx# bidsPx bid',
      bidQty: 'bidQty# bidQty bidOrderQty# bidOrderQty bidSize# bidSize bidVolume# bidsQty',
      askPrice: 'askPrice# askPrice offerPrice# offerPrice askPx# offerPx# asksPx ask',
      askQty: 'askQty# askQty offerQty# offerQty offerOrderQty# offerOrderQty askSize# askSize askVolume# asksQty',
    },
    takes: { ...WHERE, ...CHINA_TOTALS },
  },
  {
    name: 'trades',
    kind: 'trade',
    needs: { time: TIME, price: 'price tradePrice', quantity: 'quantity qty tradeQty size volume' },
    takes: {
      ...WHERE,
      side: 'side tradeBSFlag',
      buyOrder: 'buyOrder buyNo bidApplSeqNum',
      sellOrder: 'sellOrder sellNo offerApplSeqNum',
      recordType: 'execType',
    },
    leaveOut: SHENZHEN_CANCELS,
  },
  {
    ...BINANCE,
    name: 'candles',
    kind: 'candle',
    needs: { time: `openTime ${TIME}`, volume: 'volume' },
    takes: WHERE,
    headerless: ['openTime open high low close volume closeTime quoteVolume count takerVolume takerQuoteVolume ignore'],
  },
];
