import { FIX_TEXT, fixSymbolOf, InputError, type FixVenue, type Setup } from '@tranche/contracts';

/** Checks the FIX venues against the rest of their scenario. */
export function checkVenues(
  venues: readonly FixVenue[],
  setup: Pick<Setup, 'instruments' | 'risk'>,
  path: string,
): void {
  venues.forEach((settings, index) => {
    const { venue } = settings;
    const refuse = (why: string): never => {
      throw new InputError(`${path}: venues[${index}]: ${why}`);
    };
    const symbols = setup.instruments.filter((it) => it.venue === venue).map(({ symbol }) => symbol);
    if (symbols.length === 0) refuse(`no instrument has the venue ${venue}`);
    if (venues.findIndex((it) => it.venue === venue) < index) refuse(`${venue} is listed twice`);
    if (setup.risk.limits.maxOrderNotional === undefined)
      refuse('a FIX venue needs a maximum order notional for every portfolio: set risk.limits.maxOrderNotional');
    const stray = Object.keys(settings.symbols).find((symbol) => !symbols.includes(symbol));
    if (stray !== undefined) refuse(`symbols: ${stray} is not among the instruments of ${venue}`);
    const unfit = symbols.find((symbol) => !FIX_TEXT.test(fixSymbolOf(settings, symbol)));
    if (unfit !== undefined) refuse(`${unfit} is not ASCII: give the broker's name for it in symbols`);
  });
}
