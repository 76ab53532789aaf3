import { InputError } from '@tranche/contracts';
import { destination, levels, pino, stdTimeFunctions, type Logger } from 'pino';
import { tuneCollector } from './collector';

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

export interface Service {
  /** Registers what to undo at the end. The last registered runs first. */
  onStop(stop: () => Promise<unknown> | void): void;
  /** Ends the service if this background work fails, even while the rest is still starting. */
  dependOn(work: Promise<unknown>): void;
}

/**
 * Runs `start` until a signal comes or what it returns settles, and then stops its parts in good order.
 * A second signal ends the process at once.
 */
export async function runService(start: (service: Service) => Promise<unknown>): Promise<never> {
  tuneCollector();
  const stops: Parameters<Service['onStop']>[0][] = [];
  const failures: unknown[] = [];
  await new Promise<void>((end, fail) => {
    let signals = 0;
    for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => (signals++ === 0 ? end() : process.exit(1)));
    start({ onStop: (stop) => stops.push(stop), dependOn: (work) => void work.catch(fail) }).then(() => end(), fail);
  }).catch((error: unknown) => failures.push(error));
  while (stops.length > 0) {
    try {
      await stops.pop()!();
    } catch (error) {
      // A part that cannot stop must not keep the others from handing over their shards.
      failures.push(error);
    }
  }
  if (failures.length > 0) throw failures[0];
  process.exit(0);
}
