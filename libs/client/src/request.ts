import { setTimeout as delay } from 'node:timers/promises';
import { errors, nuid, type NatsConnection } from '@nats-io/transport-node';
import type { Problem, Reply } from '@tranche/contracts';
import { InputError, maxRequestBytes, messageOf, requestSubject } from '@tranche/contracts/wire';
import { OutcomeUnknownError, RefusedError } from './errors';

/** Operations that change something, and so carry a `requestId`. Any other is a read, which is always safe to repeat. */
const COMMANDS = new Set([
  'order.submit',
  'order.pause',
  'order.resume',
  'order.terminate',
  'order.amend',
  'risk.kill',
  'risk.lift',
  'risk.limits',
  'limits.set',
  'limits.remove',
  'monitor.fix',
  'monitor.quotes',
  'monitor.trades',
  'monitor.sectors',
  'monitor.settings',
  'alerts.ack',
]);

/** A request that a dying node swallowed is only sent again after this. Each timeout doubles it, to spare a slow node. */
const FIRST_TIMEOUT_MS = 2_000;
const FIRST_BACKOFF_MS = 25;
const MAX_BACKOFF_MS = 500;

interface Failure {
  readonly ok: false;
  readonly error: Problem;
  /** True when the request may have reached an order. */
  readonly inDoubt?: boolean;
  readonly timedOut?: boolean;
}

/** Sends one operation until it gets a firm answer or `patienceMs` has passed. */
export async function request<Body>(
  connection: NatsConnection,
  operation: string,
  body: unknown,
  patienceMs: number,
): Promise<Body> {
  const isCommand = COMMANDS.has(operation) && typeof body === 'object' && body !== null && !Array.isArray(body);
  const requestId = isCommand ? ((body as { requestId?: string }).requestId ?? nuid.next()) : undefined;
  const payload = encode(isCommand ? { ...body, requestId } : body, maxRequestBytes(operation));
  const giveUpAt = performance.now() + patienceMs;
  const leftMs = (): number => giveUpAt - performance.now();
  let inDoubt = false;
  let timeout = FIRST_TIMEOUT_MS;
  for (let backoff = FIRST_BACKOFF_MS; ; backoff = Math.min(2 * backoff, MAX_BACKOFF_MS)) {
    const left = Math.max(1, Math.ceil(leftMs()));
    const reply = await attempt<Body>(connection, operation, payload, Math.min(timeout, left));
    if (reply.ok) return reply;
    const refused = new RefusedError(reply.error);
    if (!refused.isTemporary) throw refused;
    // A later "nothing was done" speaks for that attempt alone.
    inDoubt ||= reply.inDoubt ?? reply.error.code === 'unavailable';
    if (reply.timedOut) timeout *= 2;
    // An attempt that is cut short would turn a sure "nothing was done" into an unknown outcome.
    const reserveMs = inDoubt ? 0 : Math.min(FIRST_TIMEOUT_MS, patienceMs / 2);
    if (!connection.isClosed() && leftMs() > reserveMs + 2 * backoff) {
      await delay(backoff * (0.5 + Math.random() / 2));
      if (leftMs() > reserveMs) continue;
    }
    if (!inDoubt || requestId === undefined) throw refused;
    throw new OutcomeUnknownError(operation, requestId, reply.error.message.split(';')[0]!);
  }
}

function encode(body: unknown, limit: number): Buffer {
  const payload = Buffer.from(JSON.stringify(body));
  if (payload.length <= limit) return payload;
  const message = `the request has ${payload.length} bytes, and the limit is ${limit}`;
  throw new RefusedError({ code: 'invalid_request', message });
}

async function attempt<Body>(
  connection: NatsConnection,
  operation: string,
  payload: Buffer,
  timeout: number,
): Promise<Extract<Reply<Body>, { ok: true }> | Failure> {
  const subject = requestSubject(operation);
  const failure = (message: string): Failure => ({ ok: false, error: { code: 'unavailable', message } });
  try {
    return (await connection.request(subject, payload, { timeout })).json();
  } catch (error) {
    const cause = (error as Error).cause ?? error;
    if (cause instanceof errors.PermissionViolationError) throw new InputError(`this NATS user may not use ${subject}`);
    if (cause instanceof errors.NoRespondersError)
      return { ...failure(`no Tranche node answers ${subject} at ${connection.getServer()}`), inDoubt: false };
    if (cause instanceof errors.ClosedConnectionError) return { ...failure('the client is closed'), inDoubt: false };
    if (cause instanceof errors.TimeoutError) return { ...failure('no answer came in time'), timedOut: true };
    return failure(messageOf(error));
  }
}
