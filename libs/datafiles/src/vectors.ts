import type { DuckDBDataChunk } from '@duckdb/node-api';
import type * as Bindings from '@duckdb/node-bindings';

/** A column of lists: row `i` holds `bounds[4i + 2]` items from `bounds[4i]` on. */
export interface Lists {
  readonly bounds: Uint32Array;
  readonly items: Float64Array;
}

/** Copies a chunk's DOUBLE and DOUBLE[] columns out as arrays, with NaN for NULL. */
export class Vectors {
  constructor(
    private readonly bindings: typeof Bindings,
    private readonly chunk: DuckDBDataChunk,
  ) {}

  get rowCount(): number {
    return this.chunk.rowCount;
  }

  /** One cell of a VARCHAR column, empty for NULL. It is slow. */
  text(column: number, row: number): string {
    return String(this.chunk.getColumnVector(column).getItem(row) ?? '');
  }

  numbers(column: number): Float64Array {
    return this.doubles(this.bindings.data_chunk_get_vector(this.chunk.chunk, column), this.chunk.rowCount);
  }

  lists(column: number): Lists {
    const { bindings, chunk } = this;
    const vector = bindings.data_chunk_get_vector(chunk.chunk, column);
    const bytes = bindings.vector_get_data(vector, chunk.rowCount * 16);
    const bounds = new Uint32Array(bytes.buffer, bytes.byteOffset, chunk.rowCount * 4);
    this.forEachNull(vector, chunk.rowCount, (row) => bounds.fill(0, 4 * row, 4 * row + 4));
    return {
      bounds,
      items: this.doubles(bindings.list_vector_get_child(vector), bindings.list_vector_get_size(vector)),
    };
  }

  private doubles(vector: Bindings.Vector, count: number): Float64Array {
    if (count === 0) return new Float64Array(0);
    const bytes = this.bindings.vector_get_data(vector, count * 8);
    const values = new Float64Array(bytes.buffer, bytes.byteOffset, count);
    this.forEachNull(vector, count, (row) => (values[row] = NaN));
    return values;
  }

  private forEachNull(vector: Bindings.Vector, count: number, visit: (row: number) => void): void {
    const valid: Uint8Array | null = this.bindings.vector_get_validity(vector, Math.ceil(count / 64) * 8);
    if (!valid) return;
    for (let start = 0; start < count; start += 8) {
      const bits = valid[start >> 3]!;
      if (bits === 0xff) continue;
      for (let row = start; row < Math.min(count, start + 8); row++) if (((bits >> (row & 7)) & 1) === 0) visit(row);
    }
  }
}
