import { addressOf, type Address } from '@tranche/runtime';
import { instrumentKey, type InstrumentRef } from './instrument';

export const ORDER_KIND = 'order';
export const VENUE_KIND = 'venue';
export const PORTFOLIO_KIND = 'portfolio';

export const orderAddress = (id: string): Address => addressOf(ORDER_KIND, id);
export const venueAddress = (instrument: InstrumentRef): Address => addressOf(VENUE_KIND, instrumentKey(instrument));
export const portfolioAddress = (name: string): Address => addressOf(PORTFOLIO_KIND, name);
