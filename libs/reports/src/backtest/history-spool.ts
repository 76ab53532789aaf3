import { randomUUID } from 'node:crypto';
import { appendFileSync, closeSync, createReadStream, openSync, unlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { InputError, messageOf } from '@tranche/contracts';
import { historyStep } from '@tranche/engine';
import { FORMAT_VERSION, keyOf, type StepRecord } from '@tranche/runtime';

const BUFFERED_CHARACTERS = 2 ** 18;
const READ_BYTES = 2 ** 20;

/** Keeps the orders' steps out of memory, in a file without a name, so that an interrupted run leaves nothing. */
export class HistorySpool {
  private readonly file: number;
  private pending = '';

  constructor() {
    const path = join(tmpdir(), `tranche-history-${randomUUID()}`);
    this.file = openSync(path, 'wx+', 0o600);
    unlinkSync(path);
  }

  add(step: StepRecord): void {
    if (step.input === undefined) return;
    this.pending += `${JSON.stringify({ version: FORMAT_VERSION, orderId: keyOf(step.actor), ...historyStep(step) })}\n`;
    if (this.pending.length > BUFFERED_CHARACTERS) this.flush();
  }

  read(): AsyncIterable<Uint8Array> {
    this.flush();
    return createReadStream('', { fd: this.file, start: 0, autoClose: false, highWaterMark: READ_BYTES });
  }

  close(): void {
    closeSync(this.file);
  }

  private flush(): void {
    try {
      appendFileSync(this.file, this.pending);
    } catch (error) {
      throw new InputError(
        `cannot keep history in ${tmpdir()} (${messageOf(error)}); set TMPDIR to a folder with room`,
      );
    }
    this.pending = '';
  }
}
