import type { ClusterStatus } from '@tranche/engine';
import { note } from '@tranche/reports/stdout';
import { terminalTable } from '@tranche/reports/terminal';
import { EXIT, print, withClient, type RemoteFlags } from '../remote/session';

function statusText({ nodes, shards }: ClusterStatus): string {
  const nodeTable = terminalTable({
    columns: [{ title: 'Node' }, { title: 'Roles' }, { title: 'Shards', figure: 'exact' }],
    rows: nodes.map(({ name, roles }) => [name, roles.join(', '), shards.filter(({ owner }) => owner === name).length]),
  });
  const shardTable = terminalTable({
    columns: [
      ...['Shard', 'Owner', 'Answering', 'Time'].map((title) => ({ title })),
      ...['Actors', 'Waiting', 'Unanswered', 'Entry lag ms'].map((title) => ({ title, figure: 'exact' as const })),
    ],
    rows: shards.map(({ id, owner, answering, time, actors, waiting, unansweredLetters, entryLagMs }) => [
      ...[id, owner ?? 'none', answering ? 'yes' : 'NO', time ?? ''],
      ...[actors, waiting, unansweredLetters, entryLagMs].map((load) => (load === undefined ? null : Math.round(load))),
    ]),
  });
  return `${nodeTable}\n\n${shardTable}`;
}

export function status(flags: RemoteFlags): Promise<void> {
  return withClient(flags, async (client) => {
    const { nodes, shards } = await client.status();
    print(flags, { nodes, shards }, statusText);
    const silent = shards.filter(({ answering }) => !answering);
    if (silent.length === 0) return;
    note(`error: ${silent.length} of ${shards.length} shards do not answer`);
    process.exitCode = EXIT.unavailable;
  });
}
