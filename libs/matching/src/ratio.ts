import { Decimal, type DecimalText } from '@tranche/contracts';

/** A decimal from 0 to 1 that multiplies integers exactly: as doubles, 100 × 0.29 would round down to 28. */
export class Ratio {
  private readonly numerator: bigint;
  private readonly denominator: bigint;
  private readonly isOne: boolean;

  constructor(text: DecimalText) {
    const [numerator, denominator] = new Decimal(text).toFraction();
    this.numerator = BigInt(numerator!.toFixed());
    this.denominator = BigInt(denominator!.toFixed());
    this.isOne = this.numerator === this.denominator;
  }

  /** The share of a non-negative integer, rounded down. */
  of(amount: number): number {
    return this.isOne ? amount : Number((BigInt(amount) * this.numerator) / this.denominator);
  }
}

/** 0 for anything under one lot, a negative amount included. */
export function wholeLots(amount: number, lot: number): number {
  return amount < lot ? 0 : amount - (amount % lot);
}
