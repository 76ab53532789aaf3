import { useMemo, useState, type ReactNode } from 'react';
import { preciseClock } from '../data/figures';
import { useKeys } from '../ui/keys';
import { Button, Empty, Panel, StateBadge, Tabs } from '../ui/parts';
import { Table, textColumn, type Column } from '../ui/table';
import { changesState, isCommand, summaryOf, type Moment } from './moments';
import type { Inspected } from './use-order';

const COLUMNS: Column<Moment>[] = [
  textColumn(
    'Time',
    108,
    ({ step }) => (
      <span className="muted" title={step.time}>
        {preciseClock(step.time)}
      </span>
    ),
    { grow: 0 },
  ),
  textColumn('Event', 200, (moment) => (
    <span title={summaryOf(moment)}>
      {changesState(moment) && moment.after && <StateBadge state={moment.after.value} />}{' '}
      {isCommand(moment) ? <b>{summaryOf(moment)}</b> : summaryOf(moment)}
    </span>
  )),
];

interface TimelineProps {
  readonly history: Inspected;
  readonly shown: Moment | undefined;
  readonly isFollowing: boolean;
  /** Undefined follows the order. */
  readonly show: (moment: Moment | undefined) => void;
  readonly loadEarlier: () => void;
}

export function Timeline({
  history: { moments, earlier, archived },
  shown,
  isFollowing,
  show,
  loadEarlier,
}: TimelineProps): ReactNode {
  const [filter, setFilter] = useState<'All' | 'Key'>('All');
  const rows = useMemo(
    () => moments.filter((it) => filter === 'All' || isCommand(it) || changesState(it)).reverse(),
    [moments, filter],
  );
  const at = shown?.number ?? 0;
  const back = (among: readonly Moment[]): void => show(among.find(({ number }) => number < at) ?? shown);
  const on = (among: readonly Moment[]): void => show(among.findLast(({ number }) => number > at));
  useKeys({
    ArrowLeft: () => back(rows),
    ArrowRight: () => on(rows),
    '[': () => back(rows.filter(changesState)),
    ']': () => on(rows.filter(changesState)),
    Home: () => show(moments[0]),
    End: () => show(undefined),
  });
  const tools = (
    <>
      <Tabs label="Steps" options={['All', 'Key']} value={filter} onChange={setFilter} />
      <Button className="icon" aria-label="Step back" title="Step back" onClick={() => back(rows)}>
        ←
      </Button>
      <Button className="icon" aria-label="Step on" title="Step on" onClick={() => on(rows)}>
        →
      </Button>
      <Button disabled={isFollowing} onClick={() => show(undefined)} shortcut="End">
        Latest
      </Button>
    </>
  );
  return (
    <Panel title="Timeline" tools={tools} className="timeline">
      <Table
        label="Steps"
        columns={COLUMNS}
        rows={rows}
        keyOf={({ number }) => String(number)}
        cursor={String(at)}
        onCursor={show}
        empty={<Empty title="No step is in the journal" />}
      />
      {(earlier !== undefined || archived) && (
        <footer>
          {archived ? (
            'Earlier steps are in the archive.'
          ) : (
            <button className="plain" onClick={loadEarlier}>
              Load earlier steps
            </button>
          )}
        </footer>
      )}
    </Panel>
  );
}
