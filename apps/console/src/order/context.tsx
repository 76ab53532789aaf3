import { useState, type ReactNode } from 'react';
import { Empty, Panel, Tabs } from '../ui/parts';
import { Table, textColumn, type Column } from '../ui/table';
import { contextLines, type ContextLine } from './context-changes';
import type { Moment } from './moments';

const COLUMNS: Column<ContextLine>[] = [
  textColumn('Field', 150, ({ path }) => (
    <span className="muted path" title={path}>
      {path}
    </span>
  )),
  textColumn('Value', 150, ({ before, after }) =>
    before === after ? (
      after
    ) : (
      <span title={`${before ?? 'nothing'} → ${after ?? 'nothing'}`}>
        {after !== undefined && <ins>{after}</ins>} {before !== undefined && <del>{before}</del>}
      </span>
    ),
  ),
];

export function Context({ moment }: { moment: Moment | undefined }): ReactNode {
  const [part, setPart] = useState<'Changes' | 'All' | 'Input'>('Changes');
  const lines =
    part === 'Input'
      ? contextLines(moment?.step.input, moment?.step.input)
      : contextLines(moment?.before?.context, moment?.after?.context).filter(
          (it) => part === 'All' || it.before !== it.after,
        );
  return (
    <Panel
      title="Context"
      className="context"
      tools={<Tabs label="Context" options={['Changes', 'All', 'Input']} value={part} onChange={setPart} />}
    >
      <Table
        label="Context fields"
        columns={COLUMNS}
        rows={lines}
        keyOf={({ path }) => path}
        empty={<Empty title="This step changed nothing" />}
      />
    </Panel>
  );
}
