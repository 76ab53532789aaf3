import type { Reply } from '@tranche/contracts';
import type { LimitField, PriceLimits, TrackedNbbo } from '@tranche/monitoring';
import { useState, type ReactNode } from 'react';
import { callPages, randomId, useCanTrade } from '../data/api';
import { figure, inWords } from '../data/figures';
import { limitChanges } from '../data/typed';
import { command, useReader } from '../data/use-read';
import { dialog } from '../ui/dialog';
import { FormDialog, type FormField } from '../ui/form-dialog';
import { Button, Empty, Panel } from '../ui/parts';
import { figureColumn, Table, textColumn, type Column } from '../ui/table';
import { useNbbo } from './markets';

const LIMITS_MS = 2_000;
const SIDES = ['bid', 'ask'] as const;
const LEVELS = ['HighTrigger', 'HighReset', 'LowTrigger', 'LowReset'] as const;
const fieldsOf = (side: (typeof SIDES)[number]): LimitField[] => LEVELS.map((level): LimitField => `${side}${level}`);

type Row = PriceLimits & { readonly quote?: TrackedNbbo };

function Tracked({ quote, side }: { quote?: TrackedNbbo; side: (typeof SIDES)[number] }): ReactNode {
  const state = quote?.[`${side}State`] ?? 'NORMAL';
  return (
    <>
      {state !== 'NORMAL' && <span className="badge warn">{inWords(state.toLowerCase())}</span>}{' '}
      <b>{figure(quote?.[side], 2)}</b>
    </>
  );
}

const COLUMNS: Column<Row>[] = [
  textColumn('Symbol', 100, ({ symbol }) => <b>{symbol}</b>),
  ...SIDES.flatMap((side) => [
    figureColumn<Row>(`Best ${side}`, 120, ({ quote }) => <Tracked quote={quote} side={side} />),
    ...fieldsOf(side).map((field) => figureColumn<Row>(inWords(field), 104, (row) => figure(row[field], 2))),
  ]),
];

function edit(row: PriceLimits | undefined, symbols: readonly string[]): void {
  const fields: FormField[] = [
    ...(row ? [] : [{ name: 'symbol', label: 'Symbol', suggestions: symbols, isWide: true }]),
    ...SIDES.flatMap(fieldsOf).map((name) => ({
      name,
      label: inWords(name),
      initial: row?.[name],
      placeholder: name.endsWith('Reset') ? 'the trigger' : 'no limit',
    })),
  ];
  function send({ symbol = row?.symbol ?? '', ...changed }: Readonly<Record<string, string>>): Promise<Reply<object>> {
    const known = symbols.includes(symbol)
      ? symbol
      : (symbols.find((it) => it.toLowerCase() === symbol.toLowerCase()) ?? symbol);
    return command('limits.set', { limits: [{ symbol: known, ...limitChanges(changed) }], requestId: randomId() });
  }
  dialog.set(
    <FormDialog
      title={row ? `Price limits of ${row.symbol}` : 'New price limits'}
      action="Save"
      fields={fields}
      send={send}
    />,
  );
}

function remove({ symbol }: PriceLimits): void {
  const send = (): Promise<Reply<object>> => command('limits.remove', { symbols: [symbol], requestId: randomId() });
  dialog.set(<FormDialog title={`Remove the price limits of ${symbol}?`} action="Remove" tone="danger" send={send} />);
}

export function PriceLimitsPanel(): ReactNode {
  const { data, problem } = useReader('limits', () => callPages<PriceLimits>('limits.list', 'limits'), {
    everyMs: LIMITS_MS,
  });
  const quotes = new Map(useNbbo().data?.items.map((quote) => [quote.symbol, quote]));
  const [cursor, setCursor] = useState<string>();
  const rows = data?.items.map((limits) => ({ ...limits, quote: quotes.get(limits.symbol) })) ?? [];
  const chosen = rows.find(({ symbol }) => symbol === cursor);
  const open = useCanTrade() ? (row?: PriceLimits): void => edit(row, [...quotes.keys()]) : undefined;
  const tools = open && (
    <>
      <Button onClick={() => open()}>Add…</Button>
      <Button disabled={!chosen} onClick={() => open(chosen)}>
        Edit…
      </Button>
      <Button disabled={!chosen} onClick={() => remove(chosen!)}>
        Remove…
      </Button>
    </>
  );
  return (
    <Panel title="Price limits" className="across" tools={tools} problem={problem}>
      <Table
        label="Price limits"
        columns={COLUMNS}
        rows={rows}
        keyOf={({ symbol }) => symbol}
        cursor={cursor}
        onCursor={({ symbol }) => setCursor(symbol)}
        onEdit={open}
        empty={
          data && <Empty title="No price limits">A limit raises an alert when the best bid or ask crosses it.</Empty>
        }
      />
    </Panel>
  );
}
