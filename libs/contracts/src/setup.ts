import * as z from 'zod';
import { DEFAULT_PORTFOLIO, riskSettingsSchema, type RiskSettings } from './exposure';
import type { FactorSetup, Strategy } from './factor-settings';
import { labelSchema } from './fields';
import type { FixVenue } from './fix-venue';
import {
  instrumentKey,
  instrumentRefSchema,
  instrumentSchema,
  type Instrument,
  type InstrumentRef,
} from './instrument';
import { decimalSchema, positiveDecimalSchema } from './numbers';
import { simulatorSettingsSchema, type SimulatorSettings } from './simulator-settings';
import type { Micros } from './time';

export const openingPositionSchema = instrumentRefSchema.extend({
  portfolio: labelSchema.default(DEFAULT_PORTFOLIO),
  /** Negative for a short position. */
  quantity: decimalSchema,
  /** Default: the first mid. */
  averagePrice: positiveDecimalSchema.optional(),
});
export type OpeningPosition = z.output<typeof openingPositionSchema>;

/** The part of a scenario that holds no file name. */
export const settingsSchema = z.strictObject({
  instruments: z
    .array(instrumentSchema)
    .refine((list) => new Set(list.map(instrumentKey)).size === list.length, 'lists an instrument twice'),
  simulator: simulatorSettingsSchema.prefault({}),
  risk: riskSettingsSchema.prefault({}),
  positions: z.array(openingPositionSchema).default([]),
  seed: z.int().default(0),
});
export type SettingsInput = z.input<typeof settingsSchema>;

export interface VolumeProfile extends InstrumentRef {
  /** The IANA zone that the minutes are counted in. */
  readonly timezone: string;
  /** One weight for each of the day's 1,440 minutes. */
  readonly weights: readonly number[];
}

/** Everything that actors may know besides their own state and the market. Plain JSON: a cluster stores it. */
export interface Setup {
  readonly instruments: readonly Instrument[];
  readonly simulator: SimulatorSettings;
  readonly risk: RiskSettings;
  readonly positions: readonly OpeningPosition[];
  readonly seed: number;
  readonly profiles: readonly VolumeProfile[];
  /** Present where minute factors are computed, as they are for any strategy. */
  readonly factors?: FactorSetup;
  readonly strategies?: readonly Strategy[];
  /** The venues that are brokers. All others are simulated. */
  readonly venues?: readonly FixVenue[];
  /** For recorded data: the time of each instrument's last event, by its index; null where there is none. */
  readonly dataEndsAt?: readonly (Micros | null)[];
}
