import { instrumentName, type Instrument } from '@tranche/contracts';
import { BrokenCell } from './broken-row';
import type { Field } from './source';

// A difference in the fifteenth digit, or a millionth of the smallest unit, is the residue of binary arithmetic.
const RELATIVE_NOISE = 1e-14;
const ABSOLUTE_NOISE = 1e-6;
// Above this, a double times a power of ten can round to the wrong integer.
const SURELY_EXACT = 2 ** 51;

/** Turns an instrument's prices or quantities into scaled integers, exactly or not at all. */
export class Scaler {
  private readonly factor: number;

  constructor(
    private readonly instrument: Instrument,
    private readonly setting: 'priceDecimals' | 'quantityDecimals',
    protected readonly divisor = 1,
  ) {
    this.factor = Number(`1e${instrument[setting]}`) / divisor;
  }

  /** NaN, an empty cell, stays NaN. */
  scale(value: number, field: Field, level = 0): number {
    const product = value * this.factor;
    const scaled = Math.floor(product + 0.5);
    // A negative product fails the first test, since its tolerance is negative too.
    if (Math.abs(product - scaled) <= product * RELATIVE_NOISE && scaled < SURELY_EXACT) return scaled;
    if (Number.isNaN(value)) return NaN;
    return this.scaleOddity(value, field, level);
  }

  private scaleOddity(value: number, field: Field, level: number): number {
    const product = value * this.factor;
    const scaled = Math.round(product) + 0;
    const fail = (problem: string): never => {
      throw new BrokenCell(field, problem, level);
    };
    const setting = `${this.setting} (now ${this.instrument[this.setting]}) of ${instrumentName(this.instrument)}`;
    if (!Number.isFinite(value)) fail('is not a number; correct it, or set "decimal" if the file uses the other mark');
    if (product < -ABSOLUTE_NOISE) fail('is negative; correct it or remove the row');
    if (scaled >= SURELY_EXACT && !(Number.isInteger(value) && Number.isSafeInteger(product)))
      fail(
        `is too large to hold exactly; lower ${setting}${this.setting === 'priceDecimals' ? ', or set "priceScale"' : ''}`,
      );
    if (Math.abs(product - scaled) > ABSOLUTE_NOISE) fail(`has too many decimals; raise ${setting}`);
    return scaled;
  }
}

const CLEAN_SCALE = 1e8;

/** Keeps doubles, less the residue of binary arithmetic, so that they equal what a `Scaler`'s integers stand for. */
export class NoScaler extends Scaler {
  override scale(given: number, field: Field, level = 0): number {
    const value = given / this.divisor;
    const clean = Math.floor(value * CLEAN_SCALE + 0.5) / CLEAN_SCALE;
    if (Math.abs(value - clean) <= value * RELATIVE_NOISE) return Number.isInteger(value) ? value : clean;
    return value > 0 && value < Infinity ? value : super.scale(given, field, level);
  }
}
