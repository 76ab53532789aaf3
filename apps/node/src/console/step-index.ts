import { createReadStream } from 'node:fs';

const STEP = /\{"version":\d+,"orderId":"([\w-]+)".*\}\s*$/;
type Span = readonly [start: number, end: number];

/** Where each order's lines are, so that a history of any size stays on disk. */
export async function indexSteps(path: string): Promise<Map<string, Span[]>> {
  const spans = new Map<string, Span[]>();
  let [start, rest] = [0, ''];
  // One character for each byte, and any carriage return kept, so that lengths are offsets.
  for await (const chunk of createReadStream(path, 'latin1')) {
    const lines = (rest + (chunk as string)).split('\n');
    rest = lines.pop()!;
    lines.forEach(take);
  }
  take(rest);
  return spans;

  function take(line: string): void {
    const id = STEP.exec(line)?.[1];
    if (id !== undefined) {
      if (!spans.has(id)) spans.set(id, []);
      spans.get(id)!.push([start, start + line.length - 1]);
    } else if (line.trim() !== '') throw new Error(`the line at byte ${start} is not a whole step`);
    start += line.length + 1;
  }
}
