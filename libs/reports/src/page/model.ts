/** A report page as plain data. All text in it is shown as text. */
export interface Page {
  readonly title: string;
  readonly subtitle: string;
  /** The IANA zone that charts show times in. */
  readonly timezone: string;
  readonly blocks: readonly Block[];
  /** Points that many charts draw, stored once. A series names them by their index. */
  readonly shared?: readonly Points[];
}

/** A block with nothing in it is left out. */
export type Block = Heading | Figures | Notes | Table | TimeChart | BarChart | Row;

export interface Heading {
  readonly type: 'heading';
  readonly text: string;
  readonly detail?: string;
}

/** How a number is written. `exact` keeps every digit; `amount` keeps cents, and more of a small number. */
export type Figure = 'exact' | 'amount' | 'price' | 'bps' | 'percent';

/** Null is a figure that the data cannot give. */
export type Cell = string | number | null;

export interface Column {
  readonly title: string;
  readonly figure?: Figure;
  /** Shows the text as a badge, in the tone given for it here. */
  readonly tones?: Readonly<Record<string, Tone>>;
}

export type Tone = 'good' | 'warning' | 'bad' | 'accent' | 'orange' | 'muted';

export interface Figures {
  readonly type: 'figures';
  readonly items: readonly (Column & { readonly value: Cell })[];
}

export interface Notes {
  readonly type: 'notes';
  readonly items: readonly string[];
}

export interface Table {
  readonly type: 'table';
  readonly title: string;
  readonly columns: readonly Column[];
  readonly rows: readonly (readonly Cell[])[];
  /** For each row, what is shown below the table while that row is chosen. */
  readonly details?: readonly (readonly Block[])[];
}

/** Times are milliseconds since the epoch, in order. A null value is a gap. */
export interface Points {
  readonly times: readonly number[];
  readonly values: readonly (number | null)[];
}

export interface Series {
  readonly name: string;
  readonly draw: 'line' | 'dashes' | 'steps' | 'area' | 'dots' | 'rings';
  /** Default: a colour for its place in the chart. */
  readonly tone?: Tone;
  readonly points: Points | number;
}

export interface TimeChart {
  readonly type: 'timeChart';
  readonly title: string;
  readonly figure: Figure;
  readonly series: readonly Series[];
  /** The times to show. Default: all. */
  readonly range?: readonly [from: number, to: number];
}

export interface BarChart {
  readonly type: 'barChart';
  readonly title: string;
  readonly figure: Figure;
  /** Says that values above zero are bad and those below are good. */
  readonly costs?: boolean;
  readonly bars: readonly Bar[];
}

export interface Bar {
  readonly name: string;
  readonly value: number | null;
  /** Drawn as a whisker. */
  readonly spread?: readonly [least: number, most: number];
}

/** Side by side where there is room. */
export interface Row {
  readonly type: 'row';
  readonly blocks: readonly Block[];
}
