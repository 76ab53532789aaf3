/** A resend is known as one for at least this many orders after its original. */
export const IDS_REMEMBERED = 200_000;
const CELLS = 2 ** 19;

/** The latest ids in a fixed amount of memory: two hash tables, of which the older is emptied when the newer is full. */
export class RecentIds {
  private newer = new Float64Array(CELLS);
  private older = new Float64Array(CELLS);
  private count = 0;

  has(id: number): boolean {
    return this.newer[cellOf(this.newer, id)] === id || this.older[cellOf(this.older, id)] === id;
  }

  add(id: number): void {
    if (this.count++ === IDS_REMEMBERED) {
      [this.newer, this.older] = [this.older.fill(0), this.newer];
      this.count = 1;
    }
    this.newer[cellOf(this.newer, id)] = id;
  }
}

/** The cell that holds an id, or the free one where it would go. */
function cellOf(table: Float64Array, id: number): number {
  let cell = Math.imul(id, 0x9e3779b1) >>> 13;
  while (table[cell] !== 0 && table[cell] !== id) cell = (cell + 1) % CELLS;
  return cell;
}
