import { readFile } from 'node:fs/promises';
import { InputError, MINUTE, type Reply } from '@tranche/contracts';
import type { Activity } from '@tranche/monitoring';
import type { RunningNode } from '@tranche/node';
import { DEMO_MONITORING } from '../bundled';

/** Played at full speed, so that the console has bars, fills and alerts to show from the start. */
export const DEMO_HEAD_START = 5 * MINUTE;

/** Gives a new store the demo's price limits and sectors. One that has sectors keeps what its user made of them. */
export async function monitorDemo(operations: RunningNode['operations']): Promise<void> {
  const activity = (await operations['monitor.activity']!({})) as Reply<Activity>;
  if (!activity.ok || activity.sectors.length > 0) return;
  const requests = JSON.parse(await readFile(DEMO_MONITORING, 'utf8')) as Record<string, object>;
  for (const [name, body] of Object.entries(requests)) {
    const reply = await operations[name]!(body);
    if (!reply.ok) throw new InputError(`${DEMO_MONITORING}: ${name}: ${reply.error.message}`);
  }
}
