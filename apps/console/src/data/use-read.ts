import type { Problem, Reply } from '@tranche/contracts';
import { useEffect, useRef, useState } from 'react';
import { call } from './api';
import { Signal } from './signal';

const RETRY_MS = 1_000;
const commandsGiven = new Signal(0);

export interface Read<Body> {
  /** The last answer, which stays while later reads fail. */
  readonly data?: Body;
  readonly problem?: Problem;
}

/** Gives a command, and then has everything on the page read again. */
export async function command<Body = object>(operation: string, body: object): Promise<Reply<Body>> {
  const reply = await call<Body>(operation, body);
  commandsGiven.set(commandsGiven.value + 1);
  return reply;
}

export interface Schedule {
  readonly everyMs?: number;
  /** Calls its listener when it is time to read again. */
  readonly onChange?: (listener: () => void) => () => void;
}

/** Keeps reading, one read at a time, while the page is in view. `key` names what is read; null reads nothing. */
export function useReader<Body>(
  key: string | null,
  read: () => Promise<Reply<Body>>,
  { everyMs, onChange }: Schedule = {},
): Read<Body> {
  const [state, setState] = useState<Read<Body> & { key?: string }>({});
  useEffect(() => {
    if (key === null) return undefined;
    let timer: ReturnType<typeof setTimeout> | undefined;
    let phase: 'idle' | 'reading' | 'again' | 'stopped' = 'idle';
    function take(reply: Reply<Body>): void {
      if (phase === 'stopped') return;
      const known = key ?? undefined;
      setState((old) =>
        reply.ok ? { key: known, data: reply } : { ...(old.key === key && old), key: known, problem: reply.error },
      );
      const waitMs = phase === 'again' ? 0 : reply.ok ? everyMs : RETRY_MS;
      phase = 'idle';
      if (waitMs !== undefined) timer = setTimeout(run, waitMs);
    }
    function run(): void {
      clearTimeout(timer);
      if (phase !== 'idle') phase = 'again';
      else if (!document.hidden) {
        phase = 'reading';
        void read().then(take);
      }
    }
    run();
    const stops = [commandsGiven.subscribe(run), onChange?.(run)];
    document.addEventListener('visibilitychange', run);
    return () => {
      phase = 'stopped';
      clearTimeout(timer);
      for (const stop of stops) stop?.();
      document.removeEventListener('visibilitychange', run);
    };
  }, [key, everyMs]);
  return state.key === key ? state : {};
}

export function useRead<Body>(operation: string, body: object | null, everyMs?: number): Read<Body> {
  return useReader(body && operation + JSON.stringify(body), () => call<Body>(operation, body!), { everyMs });
}

/** Keeps the answer to the question before on screen while the next one is on its way. */
export function useLastAnswer<Body>(read: Read<Body>): Read<Body> {
  const last = useRef(read);
  if (read.data || read.problem) last.current = read;
  return last.current;
}
