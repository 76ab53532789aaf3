import XmlBuilder from 'fast-xml-builder';
import { terminalText } from '../terminal-text';
import type { TradeReport } from './trade-report';

/** XML has no way to write a control character, or these two. */
const writable = (text: string): string => terminalText(text).replace(/[\uFFFE\uFFFF]/g, '\uFFFD');

const withAttributes = (fields: object): object =>
  Object.fromEntries(Object.entries(fields).map(([name, value]) => [`@_${name}`, writable(value as string)]));

export function tradeXml({ summary, symbols }: TradeReport): string {
  const options = { ignoreAttributes: false, format: true, suppressEmptyNode: true, suppressBooleanAttributes: false };
  return new XmlBuilder(options).build({
    '?xml': withAttributes({ version: '1.0', encoding: 'UTF-8' }),
    TradeReport: {
      Summary: withAttributes(summary),
      USym: symbols.map(({ price, exchanges, timeBins, ...totals }) => ({
        ...withAttributes(totals),
        Price: withAttributes(price),
        Exchange: exchanges.map(withAttributes),
        TimeBin: timeBins.map(withAttributes),
      })),
    },
  });
}
