/** The latest values of a series, oldest first. Every figure is NaN until it is full, and while it holds a NaN. */
export type Rolling = number[];

export function rolling(length: number): Rolling {
  return Array.from({ length }, () => NaN);
}

/** Adds a value, and gives the one that drops out: the value of `length` bars ago. */
export function roll(values: Rolling, value: number): number {
  const oldest = values[0]!;
  for (let index = 1; index < values.length; index++) values[index - 1] = values[index]!;
  values[values.length - 1] = value;
  return oldest;
}

export function sum(values: Readonly<Rolling>): number {
  let total = 0;
  for (let index = 0; index < values.length; index++) total += values[index]!;
  return total;
}

export function mean(values: Readonly<Rolling>): number {
  return sum(values) / values.length;
}

/** Of a sample. Counted from the first values, so that a constant series gives exactly 0. */
export function covariance(xs: Readonly<Rolling>, ys: Readonly<Rolling>): number {
  const { length } = xs;
  let sumX = 0;
  let sumY = 0;
  let sumXY = 0;
  for (let index = 0; index < length; index++) {
    const x = xs[index]! - xs[0]!;
    const y = ys[index]! - ys[0]!;
    sumX += x;
    sumY += y;
    sumXY += x * y;
  }
  return (sumXY - (sumX * sumY) / length) / (length - 1);
}

export function standardDeviation(values: Readonly<Rolling>): number {
  return Math.sqrt(covariance(values, values));
}

/** NaN where either series is constant. */
export function correlation(xs: Readonly<Rolling>, ys: Readonly<Rolling>): number {
  return covariance(xs, ys) / (standardDeviation(xs) * standardDeviation(ys));
}
