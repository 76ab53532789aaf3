import { pipeline } from 'node:stream/promises';
import { terminalText } from '@tranche/reports/text';

export const jsonLine = (value: unknown): string => `${terminalText(JSON.stringify(value))}\n`;

/** A reader that has seen enough, such as `head`, is no fault. */
export async function toStdout(source: Iterable<string | Uint8Array>): Promise<void> {
  await pipeline(source, process.stdout, { end: false }).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });
}
