import type { Cell, Column, Figure } from './model';

const NO_FIGURE = '–';

const ROUNDING: Record<Exclude<Figure, 'exact'>, Intl.NumberFormatOptions> = {
  amount: { minimumFractionDigits: 2, maximumFractionDigits: 2 },
  price: { maximumSignificantDigits: 8 },
  bps: { minimumFractionDigits: 2, maximumFractionDigits: 2, signDisplay: 'exceptZero' },
  // An order that is not quite filled must not read 100%.
  percent: { style: 'percent', maximumFractionDigits: 1, roundingMode: 'trunc' },
};
const SMALL_AMOUNT: Intl.NumberFormatOptions = { maximumSignificantDigits: 3 };

const formats = new Map<Intl.NumberFormatOptions, Intl.NumberFormat>();

/** The same in every locale, so that a report has the same bytes everywhere. */
export function figureText(value: Cell, figure: Figure): string {
  if (value === null) return NO_FIGURE;
  if (figure === 'exact') return String(value).replace(/\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ','));
  const number = Number(value) || 0;
  const options = figure === 'amount' && number !== 0 && Math.abs(number) < 0.1 ? SMALL_AMOUNT : ROUNDING[figure];
  if (!formats.has(options)) formats.set(options, new Intl.NumberFormat('en-US', options));
  return formats.get(options)!.format(number);
}

export function cellText(value: Cell, { figure }: Column): string {
  return figure ? figureText(value, figure) : String(value ?? '');
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${figureText(count, 'exact')} ${count === 1 ? one : many}`;
}
