import { INPUT_OPERATIONS, refusal, toIso, validate, type Micros, type Refusal, type Reply } from '@tranche/contracts';
import { MONITORING_SCHEMAS, parseMonitoring, type MonitoringOperation } from '@tranche/monitoring';
import type { Ports } from '@tranche/runtime';
import type { Operation } from '../gateway/guard';
import { refusalOf } from '../gateway/outcomes';
import { shardRouter, storedDirectory } from '../router';
import { MONITORING_SHARD } from '../topology';
import { ALERT_SCHEMAS, type AlertStore } from './alerts';

export interface MonitoringOptions {
  readonly alerts: AlertStore;
  readonly wallClock: () => Micros;
  /** Why no more input can be stored now, if there is a reason. */
  readonly refuseInput: () => Refusal | undefined;
}

/** By the name that follows `tranche.` in each one's subject. None of them throws. */
export function monitoringOperations(ports: Ports, options: MonitoringOptions): Record<string, Operation> {
  const { alerts, wallClock } = options;
  const callShard = shardRouter(ports, storedDirectory(ports));

  async function ask(name: MonitoringOperation, body: unknown): Promise<Reply<object>> {
    const parsed = (INPUT_OPERATIONS.has(name) && options.refuseInput()) || parseMonitoring(name, body, wallClock());
    if (!parsed.ok) return parsed;
    const { to, message } = parsed;
    const outcome = await callShard<Reply<object>>(MONITORING_SHARD, { type: 'request', to, message });
    return outcome.kind === 'answered' ? outcome.body : refusalOf(outcome);
  }

  async function list(body: unknown): Promise<Reply<object>> {
    const query = validate(ALERT_SCHEMAS['alerts.list'], body);
    return query.ok ? { ok: true, ...(await alerts.list(query.value)) } : query;
  }

  async function acknowledge(body: unknown): Promise<Reply<{ alert: unknown }>> {
    const request = validate(ALERT_SCHEMAS['alerts.ack'], body);
    if (!request.ok) return request;
    const { id, operator } = request.value;
    const alert = await alerts.acknowledge(id, { operator, at: toIso(wallClock()) });
    return alert ? { ok: true, alert } : refusal('not_found', `there is no alert ${id}`, 'id');
  }

  const names = Object.keys(MONITORING_SCHEMAS) as MonitoringOperation[];
  return {
    ...Object.fromEntries(names.map((name) => [name, (body: unknown) => ask(name, body)])),
    'alerts.list': list,
    'alerts.ack': acknowledge,
  };
}
