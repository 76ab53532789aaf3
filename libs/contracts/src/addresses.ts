import { addressOf, type Address } from '@tranche/runtime';
import { instrumentKey, type InstrumentRef } from './instrument';

export const ORDER_KIND = 'order';
export const VENUE_KIND = 'venue';
export const PORTFOLIO_KIND = 'portfolio';

export const orderAddress = (id: string): Address => addressOf(ORDER_KIND, id);
export const venueAddress = (instrument: InstrumentRef): Address => addressOf(VENUE_KIND, instrumentKey(instrument));
/** One actor serves all the instruments of a FIX venue, since they share its session. */
export const brokerAddress = (venue: string): Address => addressOf(VENUE_KIND, venue);
export const portfolioAddress = (name: string): Address => addressOf(PORTFOLIO_KIND, name);
