import { InputError, messageOf } from '@tranche/contracts';
import { openBytes } from '../csv-text';
import { assertListedOnce, findFiles } from '../find-files';

const PIECE_BYTES = 1 << 19;

export const assertLogsListedOnce = (logs: readonly string[]): Promise<void> =>
  assertListedOnce(logs.filter((log) => log !== '-'));

/** A log in pieces, with one character for each byte. `-` is stdin. */
export async function* readFixLog(pattern: string): AsyncGenerator<string> {
  for (const path of pattern === '-' ? [pattern] : await findFiles(pattern)) {
    try {
      for await (const bytes of path === '-' ? process.stdin : openBytes(path, PIECE_BYTES))
        yield (bytes as Buffer).toString('latin1');
    } catch (error) {
      throw new InputError(`${path} cannot be read: ${messageOf(error)}`);
    }
  }
}
