import { CONFLICT, type KeyValue } from '../ports';
import { readable, type Checkpoint, type Entry } from '../records';

/** Writes by compare-and-set unless the store already has that position or a later one. Gives the key's revision. */
export async function advanceEntry(
  store: KeyValue,
  key: string,
  value: Entry | Checkpoint,
  knownRevision: number,
): Promise<number> {
  const written = await store.put(key, value, knownRevision);
  if (written !== CONFLICT) return written;
  const current = await store.get<Entry | Checkpoint>(key);
  // Revision 0 makes the next write look again: what is stored may be later than what that write holds.
  if (current && readable(current.value).position >= value.position) return 0;
  const rewritten = await store.put(key, value, current?.revision ?? 0);
  if (rewritten === CONFLICT) throw new Error(`${key} changed while it was being written`);
  return rewritten;
}
