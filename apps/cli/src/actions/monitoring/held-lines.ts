import { randomUUID } from 'node:crypto';
import { createReadStream, openSync, unlinkSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { terminalText } from '@tranche/reports/text';

const CHARACTERS_IN_MEMORY = 1 << 18;

export const jsonLine = (value: unknown): string => `${terminalText(JSON.stringify(value))}\n`;

/** A reader that has seen enough, such as `head`, is no fault. */
export async function toStdout(source: Iterable<string> | AsyncIterable<Uint8Array>): Promise<void> {
  await pipeline(source, process.stdout, { end: false }).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });
}

/** JSON lines that wait until the input is known to be good. They wait on disk, so any number takes the same memory. */
export class HeldLines {
  private file: number | undefined;
  private bytes = 0;
  private text = '';

  add(value: unknown): void {
    this.text += jsonLine(value);
    if (this.text.length > CHARACTERS_IN_MEMORY) this.spill();
  }

  /** Gives a function that drops all lines that are added from now on. */
  mark(): () => void {
    const { bytes, text } = this;
    return () => Object.assign(this, { bytes, text });
  }

  async print(): Promise<void> {
    if (this.bytes > 0) await toStdout(createReadStream('', { fd: this.file, start: 0, end: this.bytes - 1 }));
    await toStdout([this.text]);
  }

  private spill(): void {
    if (this.file === undefined) {
      const path = join(tmpdir(), `tranche-lines-${randomUUID()}`);
      this.file = openSync(path, 'wx+', 0o600);
      unlinkSync(path);
    }
    const data = Buffer.from(this.text);
    for (let done = 0; done < data.length;) done += writeSync(this.file, data, done, undefined, this.bytes + done);
    this.bytes += data.length;
    this.text = '';
  }
}
