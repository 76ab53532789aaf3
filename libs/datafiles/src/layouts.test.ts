import { afterAll, describe, expect, it } from 'vitest';
import { BookField, TradeField } from '@tranche/contracts';
import { sqlText, withConnection } from './database';
import { readEvents, TestFiles } from '../../../test/support/data-files';

const files = new TestFiles();
afterAll(() => files.remove());

const T = '2026-03-02T14:30:00.000Z';
const US = Date.parse(T) * 1000;
const BOOK = `${T} ABC 10x5 9.99x6 | 10.02x7 10.03x8`;
const TOP = `${T} ABC 10x5 | 10.02x7`;
const SELL = `${T} ABC sell 10x5`;
const lines = async (text, source = {}, name = undefined) =>
  (await readEvents([{ path: files.write(text, name), ...source }])).lines;

async function parquet(select, name) {
  const path = files.path(name);
  await withConnection('UTC', (connection) => connection.run(`COPY (${select}) TO ${sqlText(path)}`));
  return path;
}

describe('each layout is known by its header', () => {
  const tardis = 'exchange,symbol,timestamp,local_timestamp';
  const databento =
    'ts_recv,ts_event,action,side,price,size,bid_px_00,ask_px_00,bid_sz_00,ask_sz_00,bid_px_01,ask_px_01,bid_sz_01,ask_sz_01,symbol';
  it.each([
    [
      'Tardis snapshots',
      `${tardis},asks[0].price,asks[0].amount,bids[0].price,bids[0].amount,asks[1].price,asks[1].amount,bids[1].price,bids[1].amount\nsim,ABC,${US - 9},${US},10.02,7,10,5,10.03,8,9.99,6`,
      [BOOK],
    ],
    [
      'Tardis quotes',
      `${tardis},ask_amount,ask_price,bid_price,bid_amount\nsim,ABC,${US - 9},${US},7,10.02,10,5`,
      [TOP],
    ],
    ['Tardis trades', `${tardis},id,side,price,amount\nsim,ABC,${US - 9},${US},a-1,sell,10,5`, [SELL]],
    [
      'DolphinDB arrays',
      'symbol,timestamp,bidPrice,bidQty,offerPrice,offerQty\nABC,2026.03.02T14:30:00.000,"10,9.99,0","5,6,0","10.02,10.03,","7,8,"',
      [BOOK],
    ],
    [
      'DolphinDB bracketed arrays',
      'symbol,timestamp,bidPrice,bidQty,offerPrice,offerQty\nABC,2026.03.02 14:30:00,"[10, 9.99]","[5, 6]","[10.02, 10.03]","[7, 8]"',
      [BOOK],
    ],
    [
      'DolphinDB numbered columns',
      'SecurityID,TradeDate,TradeTime,BidPrice0,BidPrice1,BidOrderQty0,BidOrderQty1,OfferPrice0,OfferPrice1,OfferOrderQty0,OfferOrderQty1\nABC,2026.03.02,14:30:00.000,10,9.99,5,6,10.02,10.03,7,8',
      [BOOK],
    ],
    [
      'Databento, pretty',
      `${databento}\n2026-03-02T14:30:00.000000999Z,x,T,A,10.000000000,5,10.000000000,10.020000000,5,7,,,0,0,ABC`,
      [SELL, TOP],
    ],
    [
      'Databento, raw',
      `${databento}\n${US}999,1,A,B,10000000000,5,10000000000,10020000000,5,7,9223372036854775807,9223372036854775807,0,0,ABC`,
      [TOP],
    ],
    ['Binance trades', `id,price,qty,quote_qty,time,is_buyer_maker\n1,10,5,50,${US / 1000},true`, [SELL]],
    ['Binance trades without a header', `1,10,5,50,${US},True,True`, [SELL]],
    ['Binance aggregated trades without a header', `1,10,5,7,8,${US / 1000},true`, [SELL]],
    [
      'WRDS TAQ trades',
      'DATE,TIME_M,EX,SYM_ROOT,SYM_SUFFIX,TR_SCOND,SIZE,PRICE,TR_CORR\n20260302,9:30:00.000000000,N,ABC,,@ F,5,10,00',
      [`${T} ABC trade 10x5`],
    ],
  ])('%s', async (_, text, expected) => {
    expect(await lines(text)).toEqual(expected);
  });

  it('reads Daily TAQ with its trailer, and leaves out official prints and corrections', async () => {
    const text = `Time|Exchange|Symbol|Sale Condition|Trade Volume|Trade Price|Trade Correction Indicator
093000000000999|N|ABC|@ O|5|10|00\n093000000000999|N|ABC|@  Q|5|10|00\n100000000000000|N|ABC||9|10|08\nEND|20260302|3||||\n`;
    const { lines, data } = await readEvents([files.write(text, 'EQY_US_ALL_TRADE_20260302')]);
    expect(lines).toEqual([`${T} ABC trade 10x5`]);
    expect(data.skipped).toEqual({ 'official open and close prints': 1, 'corrected or cancelled trades': 1 });
    const withQuote = files.write(text.replace('|@  Q|', '|"@  Q|'), 'quoted/EQY_US_ALL_TRADE_20260302');
    await expect(readEvents([withQuote])).rejects.toThrow('row 3 opens a quote');
  });

  it('reads Shenzhen ticks in China time without their cancels, the later order being the aggressor', async () => {
    const text = `BidApplSeqNum,OfferApplSeqNum,SecurityID,LastPx,LastQty,ExecType,TransactTime
7,3,000001,10,5,70,09:30:00.000,\n0,3,000001,0,5,52,09:30:01.000,\n7,9,000001,10,1,F,09:30:02.000,\n`;
    const read = await readEvents([files.write(text, '20260302/mdl_6_36_0.csv')], [{ symbol: '000001' }], {
      statistics: true,
    });
    expect(read.lines).toEqual([
      '2026-03-02T01:30:00.000Z 000001 buy 10x5',
      '2026-03-02T01:30:02.000Z 000001 sell 10x1',
    ]);
    expect(read.events.map((event) => event[TradeField.order])).toEqual([7, 9]);
    expect(read.data.skipped).toEqual({ 'cancel records': 1 });
  });

  it('takes only the trades of merged Shanghai ticks', async () => {
    const text =
      'SecurityID,TickTime,Type,BuyOrderNO,SellOrderNO,Price,Qty,TickBSFlag\nABC,91500000,S,0,0,0,0,OCALL\nABC,223000000,A,1,0,10,5,B\nABC,223000000,T,1,2,10,5,S';
    expect(await lines(text, { date: '2026-03-02' })).toEqual([SELL]);
  });

  it('gives the statistics of a China snapshot only when asked', async () => {
    const path = files.write(
      'UpdateTime,SecurityID,TurnNum,Volume,Turnover,LastPrice,OpenPrice,AskPrice1,AskVolume1,BidPrice1,BidVolume1\n22:30:00.000,ABC,3,40,400.5,10.009999999999999,9.5,10.02,7,10,5',
      '20260302_snapshots.csv',
    );
    const { lines, events } = await readEvents([path], [{}], { statistics: true });
    expect(lines).toEqual([TOP]);
    expect([...events[0].subarray(BookField.lastPrice)]).toEqual(
      [10.01e8, 40e4, 10e8, 5e4, 10.02e8, 7e4, 9.5, NaN, NaN, 400.5, 3, NaN, NaN, NaN, NaN].map((it) =>
        it > 1e8 ? Math.round(it) : it,
      ),
    );
    expect((await readEvents([path])).events[0]).toHaveLength(BookField.levels + 4);
  });
});

describe('books that are built from several rows', () => {
  it('applies incremental updates, one book for each time, and starts again at a snapshot', async () => {
    const rows = [
      '0,false,bid,1,1',
      '1,true,bid,9.99,6',
      '1,true,bid,10,5',
      '1,true,ask,10.02,7',
      '2,false,bid,10,0',
      '2,false,ask,10.01,3',
      '2,false,ask,11,0',
      '3,false,ask,10.01,4',
      '4,true,ask,12,1',
    ];
    const text = [
      'exchange,symbol,local_timestamp,is_snapshot,side,price,amount',
      ...rows.map((row) => `sim,ABC,177246180${row[0]}000000${row.slice(1)}`),
    ];
    expect((await lines(text.join('\n'))).map((line) => line.slice(29))).toEqual([
      '10x5 9.99x6 | 10.02x7',
      '9.99x6 | 10.01x3 10.02x7',
      '9.99x6 | 10.01x4 10.02x7',
      '| 12x1',
    ]);
  });

  it('consolidates TAQ quotes in shares, dropping crossed and overnight ones', async () => {
    const text = `DT,EX,BID,BIDSIZ,OFR,OFRSIZ,SYMBOL
2018-01-02T15:00:00Z,N,10,1,10.05,2,ABC
2018-01-02T15:00:01Z,P,10,3,10.09,1,ABC
2018-01-02T15:00:02Z,N,0,0,10.04,1,ABC
2018-01-02T15:00:03Z,Z,10.06,1,10.2,1,ABC
2018-01-03T15:00:00Z,N,9,1,11,1,ABC
2026-01-05T15:00:00Z,N,9,40,11,40,ABC`;
    expect((await lines(text)).map((line) => line.slice(29))).toEqual([
      '10x100 | 10.05x200',
      '10x400 | 10.05x200',
      '10x300 | 10.04x100',
      '10.06x100 | 10.09x100',
      '9x100 | 11x100',
      '9x40 | 11x40',
    ]);
  });
});

describe('Parquet', () => {
  it('reads list columns of any numeric type, to the depth asked for', async () => {
    const path = await parquet(
      `SELECT TIMESTAMP '2026-03-02 14:30:00' AS time, [10, 9.99]::FLOAT[] bidPrice, [5, 6] bidQty, [10.02, 10.03] offerPrice, [7, 8] offerQty
       UNION ALL SELECT TIMESTAMP '2026-03-02 14:30:00', NULL, NULL, [], []`,
      'lists.parquet',
    );
    expect((await readEvents([path])).lines).toEqual([BOOK, `${T} ABC |`]);
    expect((await readEvents([path], [{}], { depth: 1 })).lines[0]).toBe(TOP);
  });

  it('reads date and time columns, and names a broken row', async () => {
    const select = (price) =>
      `SELECT DATE '2026-03-02' date, TIME '14:30:00' AS time, unnest(['10', '${price}']) price, 5 qty, -1 side`;
    expect((await readEvents([await parquet(select('10'), 'good.parquet')])).lines).toEqual([SELL, SELL]);
    await expect(readEvents([await parquet(select('ten'), 'bad.parquet')])).rejects.toThrow(
      'bad.parquet, row 2: "price" is "ten"',
    );
  });
});

describe('a mapping', () => {
  it('names columns in any letter case, and they stay text', async () => {
    const columns = { time: 'when', price: `it's "px"); DROP TABLE x; --`, quantity: 'Shares', side: 4 };
    expect(
      await lines(`When,"it's ""px""); DROP TABLE x; --",SHARES,x\n${T},1000,5,S`, { columns, priceScale: 100 }),
    ).toEqual([SELL]);
  });

  it('reads a file without a header by position, and puts levels best first', async () => {
    const columns = {
      time: 1,
      millisecond: 2,
      symbol: 3,
      bidPrice: [4, 5],
      bidQty: [6, 7],
      askPrice1: 8,
      askQty1: 9,
      askPrice2: 10,
      askQty2: 11,
    };
    expect(await lines('"2026-03-02 14:29:59",1000,"ABC\0\0",9.99,10,6,5,10.02,7,10.03,8', { columns })).toEqual([
      BOOK,
    ]);
  });

  it('is refused where the file lacks the column', async () => {
    await expect(lines(`a,b,c\n${T},1,2`, { columns: { time: 'd' } })).rejects.toThrow(
      /columns.time is "d".*Found the columns "a", "b", "c"/,
    );
  });
});
