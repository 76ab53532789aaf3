import { closeSync, openSync, readSync, unlinkSync, writeSync } from 'node:fs';
import { noRoomFor, temporaryPath } from './temporary-file';

const CHARACTERS_IN_MEMORY = 2 ** 18;
const READ_BYTES = 2 ** 18;

/** Even a killed process leaves nothing behind. */
function openNameless(): number {
  const path = temporaryPath();
  const file = openSync(path, 'wx+', 0o600);
  unlinkSync(path);
  return file;
}

/** Output that waits until a run has ended well. It waits on disk, so any amount takes the same memory. */
export class TextSpool {
  private file: number | undefined;
  private bytes = 0;
  private text = '';

  /** `content` names the text in an error. */
  constructor(private readonly content: string) {}

  add(text: string): void {
    this.text += text;
    if (this.text.length > CHARACTERS_IN_MEMORY) this.spill();
  }

  /** Gives a function that drops all that is added from now on. */
  mark(): () => void {
    const { bytes, text } = this;
    return () => Object.assign(this, { bytes, text });
  }

  *read(): Iterable<Uint8Array> {
    for (let done = 0; done < this.bytes;) {
      const piece = Buffer.allocUnsafe(Math.min(READ_BYTES, this.bytes - done));
      const length = readSync(this.file!, piece, { position: done });
      done += length;
      yield piece.subarray(0, length);
    }
    yield Buffer.from(this.text);
  }

  close(): void {
    if (this.file !== undefined) closeSync(this.file);
  }

  private spill(): void {
    const data = Buffer.from(this.text);
    try {
      this.file ??= openNameless();
      for (let done = 0; done < data.length;) done += writeSync(this.file, data, done, undefined, this.bytes + done);
    } catch (error) {
      throw noRoomFor(this.content, error);
    }
    this.bytes += data.length;
    this.text = '';
  }
}
