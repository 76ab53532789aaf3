import type { InstrumentRef } from '@tranche/contracts';
import { useState, type ReactNode } from 'react';
import { keyOf, refOf } from '../data/figures';
import { Signal, useSignal } from '../data/signal';
import { Empty } from '../ui/parts';
import { Search } from '../ui/search';
import { Table, textColumn } from '../ui/table';

/** Shared by the pages, so that the choice goes along from one to the next. */
const chosenKey = new Signal('');

const COLUMNS = [
  textColumn<InstrumentRef>('Symbol', 100, ({ symbol }) => <b>{symbol}</b>),
  textColumn<InstrumentRef>('Venue', 70, ({ venue }) => <span className="muted">{venue}</span>),
];

export function useChosen(instruments: readonly InstrumentRef[]): InstrumentRef | undefined {
  const key = useSignal(chosenKey);
  const chosen = instruments.find((it) => keyOf(it) === key) ?? instruments[0];
  return chosen && refOf(chosen);
}

export function InstrumentList({ instruments }: { instruments: readonly InstrumentRef[] }): ReactNode {
  const [search, setSearch] = useState('');
  const chosen = useChosen(instruments);
  const rows = instruments.filter((it) => keyOf(it).toLowerCase().includes(search.trim().toLowerCase()));
  return (
    <section className="panel instruments" aria-label="Instruments">
      <header>
        <Search label="Search" value={search} onChange={setSearch} />
      </header>
      <Table
        isMain
        label="Instruments"
        columns={COLUMNS}
        rows={rows}
        keyOf={keyOf}
        cursor={chosen && keyOf(chosen)}
        onCursor={(row) => chosenKey.set(keyOf(row))}
        empty={<Empty title="No instruments" />}
      />
    </section>
  );
}
