import type { BookEvent, LevelView } from '@tranche/engine';
import type { Nbbo, TrackedNbbo } from '@tranche/monitoring';
import type { Books } from '@tranche/node/console-protocol';
import type { ReactNode } from 'react';
import { callPages, useSession } from '../data/api';
import { clock, figure, fixed, keyOf, NONE, price, refOf } from '../data/figures';
import { useLastAnswer, useRead, useReader, type Read } from '../data/use-read';
import { midOf } from '../order/use-market';
import { Empty, Panel } from '../ui/parts';
import { figureColumn, Table, textColumn, type Column } from '../ui/table';
import { InstrumentList, useChosen } from './instrument-list';

const BOOKS_MS = 300;
const NBBO_MS = 1_000;
const BOOKS_SHOWN = 6;
const LEVELS_SHOWN = 20;

const venueText = (name: string | null): ReactNode => <span className="muted">{name ?? NONE}</span>;

const NBBO: Column<Nbbo>[] = [
  textColumn('Symbol', 110, ({ symbol, crossed }) => (
    <>
      <b>{symbol}</b> {crossed && <span className="badge warn">Crossed</span>}
    </>
  )),
  textColumn('Bid at', 60, ({ bidExchange }) => venueText(bidExchange)),
  figureColumn('Bid size', 70, ({ bidSize }) => figure(bidSize)),
  figureColumn('Bid', 80, ({ bid }) => <span className="buy">{figure(bid, 2)}</span>),
  figureColumn('Ask', 80, ({ ask }) => <span className="sell">{figure(ask, 2)}</span>),
  figureColumn('Ask size', 70, ({ askSize }) => figure(askSize)),
  textColumn('Ask at', 60, ({ askExchange }) => venueText(askExchange)),
  figureColumn('Trades', 70, ({ tradeCount }) => figure(tradeCount)),
  figureColumn('Mean price', 90, ({ meanPrice }) => fixed(meanPrice, 4)),
  figureColumn('Price s.d.', 80, ({ stdDevPrice }) => fixed(stdDevPrice, 4)),
  figureColumn('Mean size', 80, ({ meanSize }) => fixed(meanSize, 1)),
  figureColumn('Size s.d.', 76, ({ stdDevSize }) => fixed(stdDevSize, 1)),
  figureColumn('Quoted', 76, ({ time }) => <span className="muted">{clock(time)}</span>),
];

function Ladder({ book }: { book: BookEvent }): ReactNode {
  const [bids, asks] = [book.bids.slice(0, LEVELS_SHOWN), book.asks.slice(0, LEVELS_SHOWN)];
  const largest = Math.max(...[...bids, ...asks].map(([, size]) => Number(size)));
  const spread = Number(asks[0]?.[0]) - Number(bids[0]?.[0]);
  const side = (name: 'buy' | 'sell', levels: readonly LevelView[]): ReactNode => (
    <ol className={name} aria-label={name === 'buy' ? 'Bids' : 'Asks'}>
      {levels.map(([level, size], index) => (
        <li key={index}>
          <i style={{ width: `${(100 * Number(size)) / largest}%` }} />
          <span>{price(level, book)}</span>
          <span>{figure(size)}</span>
        </li>
      ))}
    </ol>
  );
  const tools = (
    <span className="muted">
      Spread {fixed((10_000 * spread) / midOf(book), 1)} bps · {clock(book.time)}
    </span>
  );
  return (
    <Panel title={`${book.symbol} on ${book.venue}`} tools={tools}>
      <div className="ladder">
        {side('buy', bids)}
        {side('sell', asks)}
      </div>
    </Panel>
  );
}

export function useNbbo(): Read<{ items: TrackedNbbo[] }> {
  return useReader('nbbo', () => callPages<TrackedNbbo>('monitor.nbbo', 'nbbo'), { everyMs: NBBO_MS });
}

export function MarketsPage(): ReactNode {
  const { instruments } = useSession();
  const chosen = useChosen(instruments);
  const first = instruments.findIndex((it) => keyOf(it) === keyOf(chosen!));
  // The chosen one, and those that follow it in the list.
  const shown = [...instruments.slice(first), ...instruments.slice(0, first)].slice(0, BOOKS_SHOWN).map(refOf);
  const { data, problem } = useLastAnswer(useRead<Books>('console.books', { instruments: shown }, BOOKS_MS));
  const books = shown.flatMap((ref) => data?.books.find((book) => keyOf(book) === keyOf(ref)) ?? []);
  const nbbo = useNbbo();
  return (
    <div className="markets">
      <InstrumentList instruments={instruments} />
      <div className="books">
        {books.map((book) => (
          <Ladder key={keyOf(book)} book={book} />
        ))}
        {books.length === 0 && (data || problem) && (
          <div className="panel across">
            <Empty title="No order book yet">
              {problem?.message ?? 'Books show once a feed or a replay is running.'}
            </Empty>
          </div>
        )}
      </div>
      <Panel title="NBBO" problem={nbbo.problem}>
        <Table
          label="NBBO"
          columns={NBBO}
          rows={nbbo.data?.items ?? []}
          keyOf={({ symbol }) => symbol}
          empty={nbbo.data && <Empty title="No quotes yet" />}
        />
      </Panel>
    </div>
  );
}
