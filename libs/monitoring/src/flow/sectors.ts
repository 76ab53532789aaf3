import { batchOf, labelSchema } from '@tranche/contracts';
import * as z from 'zod';

export const MAX_TIMESLICES = 1_440;

export const sectorSchema = z.strictObject({
  name: labelSchema,
  symbols: batchOf(labelSchema),
  /** The norm of each timeslice, from 0 on. Null, or the end of the list, is no norm. */
  maxOrders: batchOf(z.number().min(0).nullable(), { max: MAX_TIMESLICES }).default([]),
});
export type Sector = z.output<typeof sectorSchema>;

/** Vendors write a share class as `BRK.B`, `BRK-B`, `BRK/B` or `BRK B`. */
const plainSymbol = (symbol: string): string => symbol.toUpperCase().replace(/[-/ ]/g, '.');

/** Finds a symbol's sector. A spelling that is in the table wins over one that only resembles it. */
export class SectorIndex {
  private readonly bySymbol = new Map<string, Sector>();
  private readonly byName: Map<string, Sector>;

  constructor(readonly sectors: readonly Sector[]) {
    this.byName = new Map(sectors.map((sector) => [sector.name, sector]));
    for (const spell of [plainSymbol, String]) {
      for (const sector of sectors) for (const symbol of sector.symbols) this.bySymbol.set(spell(symbol), sector);
    }
  }

  sectorOf(symbol: string): string | undefined {
    return (this.bySymbol.get(symbol) ?? this.bySymbol.get(plainSymbol(symbol)))?.name;
  }

  normOf(sector: string, timeslice: number): number | undefined {
    return this.byName.get(sector)?.maxOrders[timeslice] ?? undefined;
  }
}
