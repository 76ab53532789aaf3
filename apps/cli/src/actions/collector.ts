import { getHeapStatistics, setFlagsFromString } from 'node:v8';

const LARGE_HEAP_BYTES = 300 * 2 ** 20;

/** A full collection of a large heap makes timers late, so a service should need few, within a bound on its memory. */
export function tuneCollector(): void {
  // After a burst of submits V8 would take each step's short-lived copies for lasting ones, and allocate them as old.
  setFlagsFromString('--no-allocation-site-pretenuring');
  const check = setInterval(() => {
    if (getHeapStatistics().used_heap_size < LARGE_HEAP_BYTES) return;
    // V8 would let the heap reach four times what is alive.
    setFlagsFromString('--heap-growing-percent=70');
    clearInterval(check);
  }, 1_000).unref();
}
