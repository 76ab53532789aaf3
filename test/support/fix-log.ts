type Fields = Record<number, string | number | undefined>;

/** A whole message, with its length and checksum as over SOH, and shown with `separator`. */
export function fixMessage(type: string, fields: Fields, separator = '\x01'): string {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  const body = [`35=${type}`, ...given.map((field) => field.join('='))].join('\x01') + '\x01';
  const text = `8=FIX.4.2\x019=${Buffer.byteLength(body)}\x01${body}`;
  const checksum = Buffer.from(text).reduce((sum, byte) => sum + byte, 0) % 256;
  return `${text}10=${String(checksum).padStart(3, '0')}\x01`.replaceAll('\x01', separator);
}

let orders = 0;

/** A NewOrderSingle for 100 shares, at an ISO 8601 time. */
export function fixOrder(time: string, symbol: string, fields: Fields = {}, separator?: string): string {
  const stamp = new Date(time).toISOString().replaceAll('-', '').replace('T', '-').slice(0, -1);
  const order = { 34: ++orders, 49: 'DESK', 52: stamp, 56: 'BROKER', 11: `order-${orders}`, 21: 1, 38: 100, 40: 2 };
  return fixMessage('D', { ...order, 44: '10.25', 54: 1, 55: symbol, 60: stamp, ...fields }, separator);
}
