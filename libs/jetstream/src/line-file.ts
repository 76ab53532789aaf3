import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';
import { pipeline, Readable } from 'node:stream';
import { createGunzip, createGzip } from 'node:zlib';
import { InputError, messageOf } from '@tranche/contracts';
import { FORMAT_VERSION, readable, type Versioned } from '@tranche/runtime';
import { writeDurably } from './durable-file';

/** A failed pipeline also fails its last stream, which is the one that is read. */
const reportedByLastStream = (): void => undefined;

/** Gzipped JSON lines, after one with the format version. Each chunk is one or more whole lines. */
export function writeLineFile(path: string, chunks: Iterable<string> | AsyncIterable<string>): Promise<void> {
  async function* versioned(): AsyncIterable<string> {
    yield `${JSON.stringify({ version: FORMAT_VERSION })}\n`;
    yield* chunks;
  }
  return writeDurably(path, pipeline(Readable.from(versioned()), createGzip(), reportedByLastStream));
}

/** Reading to the end also checks the file against its gzip checksum. */
export async function* readLineFile(path: string): AsyncIterable<string> {
  const input = pipeline(createReadStream(path), createGunzip(), reportedByLastStream);
  const lines = createInterface({ input });
  let header: Versioned | undefined;
  try {
    for await (const line of lines) {
      if (header) yield line;
      else header = readable(JSON.parse(line) as Versioned);
    }
    if (!header) throw new Error('it is empty');
  } catch (error) {
    throw new InputError(`cannot read ${path}: ${messageOf(error)}`);
  } finally {
    // Leaving the loop does not stop the reading, and damage further on would then end the process.
    lines.close();
    input.destroy();
  }
}
