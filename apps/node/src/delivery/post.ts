import type { Alert } from '@tranche/engine';
import type { Endpoint } from './endpoints';

const TIMEOUT_MS = 10_000;
/** Slack's answer repeats the message, twice. Nothing that we need lies beyond this. */
const MAX_ANSWER_BYTES = 1 << 20;
/** Slack's errors are such words. Any other text might repeat the address or the token. */
const ERROR_WORD = /^[a-z]+(_[a-z]+){0,5}$/;

export interface Failure {
  /** Safe to log. */
  readonly cause: string;
  readonly retryAfterMs?: number;
}

/** The header holds seconds or a date. */
function retryAfterMs({ headers }: Response): number {
  const value = headers.get('retry-after') ?? '';
  return (/^\d+(\.\d+)?$/.test(value) ? Number(value) * 1_000 : Date.parse(value) - Date.now()) || 0;
}

async function textOf({ body }: Response): Promise<string> {
  const parts: Uint8Array[] = [];
  let size = 0;
  for await (const part of body ?? []) {
    parts.push(part);
    if ((size += part.length) > MAX_ANSWER_BYTES) break;
  }
  return Buffer.concat(parts).toString();
}

function fieldsOf(text: string): { ok?: unknown; error?: unknown } {
  try {
    return (JSON.parse(text) as object | null) ?? {};
  } catch {
    return { error: text };
  }
}

/** One attempt. Gives nothing if the endpoint has taken the alerts. */
export async function post(
  endpoint: Endpoint,
  alerts: readonly Alert[],
  stop: AbortSignal,
): Promise<Failure | undefined> {
  const { url, headers, body } = endpoint.request(alerts);
  const attempt = new AbortController();
  const abort = (): void => attempt.abort();
  const timer = setTimeout(abort, TIMEOUT_MS);
  stop.addEventListener('abort', abort);
  try {
    const response = await fetch(url, {
      method: 'POST',
      headers: { ...headers, 'content-type': 'application/json; charset=utf-8' },
      body: JSON.stringify(body),
      // Alerts go to the address that was given, and to no other.
      redirect: 'manual',
      signal: attempt.signal,
    });
    const { ok, error } = fieldsOf(await textOf(response));
    if (response.ok && (endpoint.saysOk ? ok === true : ok !== false)) return undefined;
    const isSafe =
      typeof error === 'string' && ERROR_WORD.test(error) && ![url, headers['authorization']].join().includes(error);
    return { cause: `HTTP ${response.status}${isSafe ? `: ${error}` : ''}`, retryAfterMs: retryAfterMs(response) };
  } catch (error) {
    const { code = 'the request failed' } = ((error as Error).cause ?? {}) as NodeJS.ErrnoException;
    return { cause: attempt.signal.aborted ? 'no answer in time' : code };
  } finally {
    clearTimeout(timer);
    stop.removeEventListener('abort', abort);
  }
}
