import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { InputError } from '@tranche/contracts';
import { destination, levels, pino, stdTimeFunctions, type Logger } from 'pino';

export function createLog(): Logger {
  const level = process.env['LOG_LEVEL']?.toLowerCase() || 'info';
  const known = [...Object.keys(levels.values), 'silent'];
  if (!known.includes(level)) throw new InputError(`LOG_LEVEL must be one of ${known.join(', ')}`);
  const formatters = { level: (label: string) => ({ level: label }) };
  return pino(
    { level, base: undefined, timestamp: stdTimeFunctions.isoTime, formatters },
    destination({ fd: 2, sync: true }),
  );
}

const LARGE_HEAP_BYTES = 300 * 2 ** 20;

/** V8 lets the heap reach four times what is alive before it collects. That is quick, and costly once the heap is large. */
function reinInLargeHeap(): void {
  const check = setInterval(() => {
    if (getHeapStatistics().used_heap_size < LARGE_HEAP_BYTES) return;
    setFlagsFromString('--heap-growing-percent=40');
    clearInterval(check);
  }, 1_000).unref();
}

export interface Service {
  /** Registers what to undo at the end. The last registered runs first. */
  onStop(stop: () => Promise<unknown> | void): void;
}

/**
 * Runs `start` until a signal comes or what it returns settles, and then stops its parts in good order.
 * A second signal ends the process at once.
 */
export async function runService(start: (service: Service) => Promise<unknown>): Promise<never> {
  reinInLargeHeap();
  const stops: Parameters<Service['onStop']>[0][] = [];
  const signalled = new Promise<void>((resolve) => {
    let signals = 0;
    for (const signal of ['SIGINT', 'SIGTERM'])
      process.on(signal, () => (signals++ === 0 ? resolve() : process.exit(1)));
  });
  try {
    await Promise.race([signalled, start({ onStop: (stop) => stops.push(stop) })]);
  } finally {
    while (stops.length > 0) await stops.pop()!();
  }
  process.exit(0);
}
