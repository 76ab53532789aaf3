import type { Reply } from '@tranche/contracts';
import type { Session } from '@tranche/node/console-protocol';
import { Signal, useSignal } from './signal';

const TOKEN_KEY = 'token';
const PATIENCE_MS = 20_000;
const NO_ANSWER = 'the node did not answer, so the outcome is unknown';

/** Undefined until the node has answered; `login` while it asks for a token. */
export const session = new Signal<Session | 'login' | undefined>(undefined);

/** For what is drawn only after the login. */
export const useSession = (): Session => useSignal(session) as Session;

export function useCanTrade(): boolean {
  const { user, isBacktest } = useSession();
  return user.role === 'trader' && !isBacktest;
}

export const token = (): string | null => sessionStorage.getItem(TOKEN_KEY);

/** Never throws: no answer is a refusal too. */
export async function call<Body = object>(operation: string, body: object = {}): Promise<Reply<Body>> {
  try {
    const response = await fetch(`api/${operation}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...(token() && { authorization: `Bearer ${token()}` }) },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    if (response.status === 401) session.set('login');
    return (await response.json()) as Reply<Body>;
  } catch {
    return { ok: false, error: { code: 'unavailable', message: NO_ANSWER } };
  }
}

export async function loadSession(): Promise<boolean> {
  const reply = await call<Session>('console.session');
  if (reply.ok && JSON.stringify(reply) !== JSON.stringify(session.value)) session.set(reply);
  return reply.ok;
}

export async function logIn(given: string): Promise<boolean> {
  sessionStorage.setItem(TOKEN_KEY, given.trim());
  const isKnown = await loadSession();
  if (!isKnown) sessionStorage.removeItem(TOKEN_KEY);
  return isKnown;
}

export function logOut(): void {
  sessionStorage.removeItem(TOKEN_KEY);
  location.reload();
}

/** `crypto.randomUUID` is missing on a page that came over plain HTTP from another machine. */
export function randomId(bytes = 12): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(bytes)), (it) => it.toString(16).padStart(2, '0')).join('');
}

/** Follows `next` to the last page, and joins the lists under `key`. */
export async function callPages<Item>(operation: string, key: string, body = {}): Promise<Reply<{ items: Item[] }>> {
  const items: Item[] = [];
  let after: unknown;
  do {
    const page = await call<Record<string, unknown>>(operation, { ...body, after });
    if (!page.ok) return page;
    items.push(...(page[key] as Item[]));
    after = page['next'];
  } while (after !== undefined);
  return { ok: true, items };
}
