import { appendFileSync, closeSync, fsyncSync, ftruncateSync, openSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { stringify } from 'csv-stringify/sync';

export type Row = readonly string[];

/** A CSV file that is whole after every flush: gzip allows a file to hold many members, one after another. */
export class GrowingTable {
  count = 0;
  private readonly file: number;
  private readonly rows: Row[];
  private wholeBytes = 0;

  constructor(
    private readonly path: string,
    header: Row,
  ) {
    this.file = openSync(path, 'ax');
    this.rows = [header];
    this.flush();
  }

  add(row: Row): void {
    this.rows.push(row);
    this.count++;
  }

  flush(): void {
    if (this.rows.length === 0) return;
    const text = stringify(this.rows.splice(0));
    const bytes = this.path.endsWith('.gz') ? gzipSync(text) : Buffer.from(text);
    try {
      appendFileSync(this.file, bytes);
      this.wholeBytes += bytes.length;
    } catch (error) {
      // A full disk takes half a member, which would make all the others unreadable.
      ftruncateSync(this.file, this.wholeBytes);
      throw error;
    }
  }

  close(): void {
    this.flush();
    fsyncSync(this.file);
    closeSync(this.file);
  }
}
