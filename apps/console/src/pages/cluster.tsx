import type { ClusterStatus, ShardReport } from '@tranche/engine';
import type { ReactNode } from 'react';
import { useSession } from '../data/api';
import { clock, figure, fixed, NONE, secondsOf } from '../data/figures';
import { useRead } from '../data/use-read';
import { Empty, Facts, Panel } from '../ui/parts';
import { figureColumn, Table, textColumn, type Column } from '../ui/table';

const STATUS_MS = 2_000;

type ShardRow = ShardReport & { readonly behindMs: number };
type NodeRow = ClusterStatus['nodes'][number] & { readonly shards: number; readonly isHere: boolean };

const NODES: Column<NodeRow>[] = [
  textColumn('Node', 110, ({ name, isHere }) => (
    <>
      <b>{name}</b> {isHere && <span className="faint">this one</span>}
    </>
  )),
  textColumn('Roles', 220, ({ roles }) => roles.join(', ')),
  figureColumn('Shards', 60, ({ shards }) => shards, { grow: 0 }),
];

const SHARDS: Column<ShardRow>[] = [
  textColumn('Shard', 100, ({ id }) => <b>{id}</b>),
  textColumn('Owner', 100, ({ owner }) => owner ?? NONE),
  textColumn('Status', 96, ({ answering }) => (
    <span className={`badge ${answering ? 'Placed' : 'Terminate'}`}>{answering ? 'Answering' : 'Silent'}</span>
  )),
  figureColumn('Market time', 90, ({ time }) => clock(time)),
  figureColumn('Feed lag, ms', 92, ({ behindMs }) => fixed(behindMs, 0), {
    hint: 'Behind the shard that is furthest on',
  }),
  figureColumn('Entry lag, ms', 96, ({ entryLagMs }) => fixed(entryLagMs, 0), {
    hint: 'Age of the oldest state that its key-value entry lacks',
  }),
  figureColumn('Actors', 64, ({ actors }) => figure(actors)),
  figureColumn('Waiting', 68, ({ waiting }) => figure(waiting), { hint: 'Requests and steps that wait for the store' }),
  figureColumn('Unanswered', 92, (shard) => figure(shard.unansweredLetters), {
    hint: 'Messages to other shards without a receipt',
  }),
];

export function ClusterPage(): ReactNode {
  const { source } = useSession();
  const { data, problem } = useRead<ClusterStatus>('status', {}, STATUS_MS);
  const times = data?.shards.map(({ time }) => (time ? secondsOf(time) : NaN)) ?? [];
  const front = Math.max(...times.filter(Boolean));
  const shards = data?.shards.map((shard, index) => ({ ...shard, behindMs: 1_000 * (front - times[index]!) })) ?? [];
  const nodes =
    data?.nodes.map((node) => ({
      ...node,
      isHere: node.name === source,
      shards: shards.filter(({ owner }) => owner === node.name).length,
    })) ?? [];
  const worst = (name: 'behindMs' | 'entryLagMs'): string =>
    fixed(Math.max(0, ...shards.map((shard) => shard[name] || 0)), 0);
  const waiting = <Empty title="Asking the cluster…" />;
  return (
    <div className="cluster">
      <section className="panel across">
        <Facts
          as="stats"
          facts={[
            ['Nodes', nodes.length],
            ['Shards answering', `${shards.filter(({ answering }) => answering).length} of ${shards.length}`],
            ['Actors in memory', figure(shards.reduce((sum, { actors = 0 }) => sum + actors, 0))],
            ['Worst feed lag, ms', worst('behindMs')],
            ['Worst entry lag, ms', worst('entryLagMs')],
          ]}
        />
      </section>
      <Panel title="Nodes">
        <Table label="Nodes" columns={NODES} rows={nodes} keyOf={({ name }) => name} empty={waiting} />
      </Panel>
      <Panel title="Shards" problem={problem}>
        <Table isMain label="Shards" columns={SHARDS} rows={shards} keyOf={({ id }) => id} empty={waiting} />
      </Panel>
    </div>
  );
}
