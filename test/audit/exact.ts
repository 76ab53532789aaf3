// The auditor's own arithmetic: fixed point on BigInt, so that it shares not even a number library with what it checks.

const DECIMALS = 36;
export const ONE = 10n ** BigInt(DECIMALS);

const parsed = new Map<string, bigint>();

export function exact(text: string | number): bigint {
  const spelling = String(text);
  let value = parsed.get(spelling);
  if (value === undefined) {
    const [whole, fraction = ''] = spelling.split('.');
    value = BigInt(whole + fraction.padEnd(DECIMALS, '0').slice(0, DECIMALS));
    if (spelling.length < 7) parsed.set(spelling, value);
  }
  return value;
}

export const times = (a: bigint, b: bigint): bigint => (a * b) / ONE;
export const over = (a: bigint, b: bigint): bigint => (a * ONE) / b;
export const most = (a: bigint, b: bigint): bigint => (a > b ? a : b);

export function sum<Item>(items: Iterable<Item>, figure: (item: Item) => bigint): bigint {
  let total = 0n;
  for (const item of items) total += figure(item);
  return total;
}

/** For sums of an inverse contract's values, each of which is a quotient. */
export function isClose(a: bigint, b: bigint): boolean {
  return most(a - b, b - a) < ONE / 10n ** 12n;
}

export function text(value: bigint): string {
  if (value < 0n) return `-${text(-value)}`;
  return `${value / ONE}.${String(value % ONE).padStart(DECIMALS, '0')}`.replace(/\.?0*$/, '');
}
