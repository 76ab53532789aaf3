import { DAY } from '@tranche/contracts';
import { FixFields, Tag } from './fix-fields';
import { fixMinuteReader } from './fix-time';
import { leaveOut, type FlowOrder, type LeftOut } from './order';

/** Far above any order. Past it, a message that has not ended is taken as truncated. */
const MAX_MESSAGE_BYTES = 1 << 20;
/** No less than the longest text that `START` looks at. */
const START_BYTES = 16;
// eslint-disable-next-line no-control-regex -- SOH is FIX's own separator
const START = /8=FIX(?=T?\.\d\.\d[\x01|;](?:9|35)=)/g;
const QUANTITY = /^(\d{1,20}(\.\d{0,20})?|\.\d{1,20})$/;
const NOT_ASCII = /[\x80-\xff]/;

function startFrom(text: string, from: number): number {
  START.lastIndex = from;
  return START.test(text) ? START.lastIndex - '8=FIX'.length : text.length;
}

const fromUtf8 = (bytes: string): string =>
  NOT_ASCII.test(bytes) ? new TextDecoder().decode(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0))) : bytes;

/**
 * Finds NewOrderSingle messages in a log, whatever stands between them. A message runs to its checksum, and is
 * truncated if the next begins first. The text has one character for each byte, since a checksum counts bytes.
 */
export class FixScanner {
  messages = 0;
  readonly leftOut: LeftOut = {};
  private readonly fields = new FixFields();
  private readonly minuteOf = fixMinuteReader();
  private rest = '';

  constructor(
    private readonly onOrder: (order: FlowOrder) => void,
    private readonly verifiesChecksums = true,
  ) {}

  /** A message may be split over pieces. */
  push(piece: string, isLast = false): void {
    // Joining gives a flat string, which is quicker to walk than the pair that `+` gives.
    const text = [this.rest, piece].join('');
    let start = startFrom(text, 0);
    while (start < text.length) {
      const next = startFrom(text, start + 1);
      const isWhole = this.fields.read(text, start, next);
      if (!isWhole && next === text.length && !isLast && next - start < MAX_MESSAGE_BYTES) break;
      this.messages++;
      if (!isWhole) leaveOut(this.leftOut, 'truncated');
      else if (this.verifiesChecksums && !this.fields.hasRightChecksum) leaveOut(this.leftOut, 'badChecksum');
      else if (this.fields.value(Tag.type) === 'D') this.takeOrder();
      start = next;
    }
    this.rest = isLast ? '' : text.slice(start < text.length ? start : -START_BYTES);
  }

  private takeOrder(): void {
    const { fields, leftOut } = this;
    const written = fields.value(Tag.transactTime);
    if (written === '') return leaveOut(leftOut, 'noTime');
    const time = this.minuteOf(written);
    if (Number.isNaN(time)) return leaveOut(leftOut, 'badTime');
    // An order for a cash amount has no quantity, and is an order all the same.
    const quantity = fields.value(Tag.quantity) || '0';
    if (!QUANTITY.test(quantity)) return leaveOut(leftOut, 'badQuantity');
    const suffix = fields.value(Tag.symbolSuffix);
    this.onOrder({
      time,
      symbol: fromUtf8(suffix ? `${fields.value(Tag.symbol)}.${suffix}` : fields.value(Tag.symbol)),
      quantity,
      id: fields.orderId(Math.floor(time / DAY)),
      isResend: fields.value(Tag.possibleDuplicate) === 'Y' || fields.value(Tag.possibleResend) === 'Y',
    });
  }
}
