/**
 * Works on as many items at once as there are lanes, and gives results and failures in the order of the items. Once it
 * ends, for whatever reason, no work is left running.
 */
export async function* inLanes<Item, Lane, Result>(
  items: readonly Item[],
  lanes: readonly Lane[],
  work: (item: Item, lane: Lane, signal: AbortSignal) => Promise<Result>,
): AsyncGenerator<Result> {
  const stop = new AbortController();
  const running: Promise<Result>[] = [];
  try {
    for (const [index, item] of items.entries()) {
      if (running.length === lanes.length) yield await running.shift()!;
      const result = work(item, lanes[index % lanes.length]!, stop.signal);
      // A failure waits for its turn.
      result.catch(() => undefined);
      running.push(result);
    }
    while (running.length > 0) yield await running.shift()!;
  } finally {
    stop.abort();
    await Promise.allSettled(running);
  }
}
