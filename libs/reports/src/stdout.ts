import { pipeline } from 'node:stream/promises';
import { InputError } from '@tranche/contracts/wire';
import { terminalText } from './terminal-text';

export const jsonLine = (value: unknown): string => `${terminalText(JSON.stringify(value))}\n`;

/** What is no result goes to stderr. */
export const note = (text: string): void => console.error(terminalText(text));

/** A reader that has seen enough, such as `head`, is no fault. */
function unlessReaderLeft(error: NodeJS.ErrnoException): void {
  if (error.code === 'EPIPE') return;
  throw error.syscall === 'write' ? new InputError(`cannot write the result (${error.message})`) : error;
}

export async function toStdout(source: Iterable<string | Uint8Array> | AsyncIterable<Uint8Array>): Promise<void> {
  await pipeline(source, process.stdout, { end: false }).catch(unlessReaderLeft);
}

/** For a command that prints as it goes. */
export function exitWhenReaderLeaves(): void {
  process.stdout.on('error', (error) => {
    unlessReaderLeft(error);
    process.exit();
  });
}
