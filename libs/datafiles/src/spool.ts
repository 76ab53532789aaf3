import { open, unlink, type FileHandle } from 'node:fs/promises';
import { noRoomFor, temporaryPath } from './temporary-file';

const CELL_BYTES = Float64Array.BYTES_PER_ELEMENT;

/** Cells that need no clearing, because all of them are about to be written. */
export function freshCells(count: number): Float64Array {
  return new Float64Array(Buffer.allocUnsafeSlow(count * CELL_BYTES).buffer, 0, count);
}

/**
 * A temporary file of checked events, so that a data file is parsed once and memory stays flat.
 * It has no name while it is open, so even a killed process leaves nothing behind.
 */
export class Spool {
  /** Events are written here from `used` on, after `reserve`. */
  cells: Float64Array = freshCells(0);
  used = 0;
  private spare: Float64Array = freshCells(0);
  private stored = 0;
  private writing: Promise<unknown> = Promise.resolve();

  private constructor(private readonly file: FileHandle) {}

  static async create(): Promise<Spool> {
    const path = temporaryPath();
    const file = await open(path, 'wx+', 0o600).catch(noRoom);
    await unlink(path);
    return new Spool(file);
  }

  get length(): number {
    return this.stored + this.used;
  }

  reserve(count: number): Float64Array {
    if (this.used + count > this.cells.length) {
      const larger = freshCells(2 * (this.used + count));
      larger.set(this.cells.subarray(0, this.used));
      this.cells = larger;
    }
    return this.cells;
  }

  /** Starts to store what was written, if that is `least` cells or more, and waits only for the write before. */
  async flush(least: number): Promise<void> {
    if (this.used < least) return;
    await this.writing;
    this.writing = this.write(new Uint8Array(this.cells.buffer, 0, this.used * CELL_BYTES), this.stored * CELL_BYTES);
    // The next flush or read reports a failure.
    this.writing.catch(() => undefined);
    [this.cells, this.spare] = [this.spare, this.cells];
    this.stored += this.used;
    this.used = 0;
  }

  /** Forgets everything from an earlier `length` on. */
  rewind(length: number): void {
    this.stored = length;
    this.used = 0;
  }

  async read(start: number, cells: Float64Array): Promise<Float64Array> {
    await this.writing;
    const { bytesRead } = await this.file.read(cells, 0, cells.byteLength, start * CELL_BYTES);
    if (bytesRead !== cells.byteLength)
      throw new Error('The temporary file of market data is shorter than was written');
    return cells;
  }

  close(): Promise<void> {
    return this.file.close();
  }

  private async write(bytes: Uint8Array, position: number): Promise<void> {
    for (let done = 0; done < bytes.length;)
      done += (await this.file.write(bytes, done, bytes.length - done, position + done).catch(noRoom)).bytesWritten;
  }
}

function noRoom(error: unknown): never {
  throw noRoomFor('market data', error);
}
