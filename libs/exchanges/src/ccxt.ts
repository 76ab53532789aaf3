import { createRequire } from 'node:module';
import { join } from 'node:path';
import { InputError } from '@tranche/contracts';

// The part of ccxt that is used. It is optional, so the build cannot depend on its own declarations.

export interface CcxtMarket {
  readonly symbol: string;
  readonly active?: boolean;
  readonly option?: boolean;
  readonly quanto?: boolean;
  readonly inverse?: boolean;
  readonly contractSize?: number;
  readonly precision: { readonly price?: number; readonly amount?: number };
  readonly limits: { readonly amount?: { readonly min?: number }; readonly cost?: { readonly min?: number } };
}

export type CcxtLevel = readonly [price: number, amount: number, ...rest: unknown[]];

/** Changed in place by the next message, so it has to be copied at once. */
export interface CcxtBook {
  readonly bids: readonly CcxtLevel[];
  readonly asks: readonly CcxtLevel[];
}

export interface CcxtTrade {
  readonly id?: string;
  /** The exchange's, in milliseconds. */
  readonly timestamp?: number;
  readonly side?: string;
  readonly price?: number;
  readonly amount?: number;
}

export interface CcxtExchange {
  readonly has: Readonly<Record<string, unknown>>;
  readonly precisionMode: number;
  readonly requiredCredentials: Readonly<Record<string, boolean>>;
  readonly urls: { api: unknown };
  httpAgent: unknown;
  log: () => void;
  onConnected: (socket: { send: (message: unknown) => Promise<unknown> }) => void;
  loadMarkets(): Promise<unknown>;
  setMarketsFromExchange(other: CcxtExchange): void;
  market(symbolOrId: string): CcxtMarket;
  watchOrderBook(symbol: string): Promise<CcxtBook>;
  watchTrades(symbol: string): Promise<readonly CcxtTrade[]>;
  close(): Promise<unknown>;
}

export type ExchangeClass = new (config: object) => CcxtExchange;

export interface Ccxt {
  readonly pro: Readonly<Record<string, ExchangeClass>> & { readonly exchanges: readonly string[] };
}

export const PrecisionMode = { decimalPlaces: 2, significantDigits: 3, tickSize: 4 } as const;

/** Finds the copy that `npm run add-ccxt` installs, or else that of a project which depends on Tranche. */
export function loadCcxt(packageFolder: string): Ccxt {
  const load = createRequire(join(packageFolder, 'infra', 'ccxt', 'package.json'));
  try {
    load.resolve('ccxt');
  } catch {
    throw new InputError(`live data needs ccxt, which is not installed: run "npm run add-ccxt" in ${packageFolder}`);
  }
  return load('ccxt') as Ccxt;
}
