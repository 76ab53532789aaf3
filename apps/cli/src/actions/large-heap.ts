import { getHeapStatistics, setFlagsFromString } from 'node:v8';

const LARGE_HEAP_BYTES = 300 * 2 ** 20;

/** V8 lets the heap reach four times what is alive before it collects. That is quick, and costly once the heap is large. */
export function reinInLargeHeap(): void {
  const check = setInterval(() => {
    if (getHeapStatistics().used_heap_size < LARGE_HEAP_BYTES) return;
    setFlagsFromString('--heap-growing-percent=40');
    clearInterval(check);
  }, 1_000).unref();
}
