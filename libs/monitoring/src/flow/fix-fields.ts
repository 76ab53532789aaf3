const SOH = 1;
const EQUALS = 61;
const ZERO = 48;
const CHECKSUM_DIGITS = 3;

export const Tag = {
  checksum: 10,
  clientOrderId: 11,
  sequence: 34,
  type: 35,
  quantity: 38,
  possibleDuplicate: 43,
  sender: 49,
  symbol: 55,
  target: 56,
  transactTime: 60,
  symbolSuffix: 65,
  possibleResend: 97,
} as const;
const TAGS_KEPT = Math.max(...Object.values(Tag)) + 1;

/** Each gives the length of the next field, whose bytes may be anything: secure, signature, raw, XML and encoded data. */
const givesLength = (tag: number): boolean => tag === 90 || tag === 93 || tag === 95 || tag === 212 || tag === 354;

/** The fields of one message, read in place. */
export class FixFields {
  hasRightChecksum = false;
  private text = '';
  private start = 0;
  /** Where each tag's first value lies. One that lies before `start` is an earlier message's. */
  private readonly starts = new Int32Array(TAGS_KEPT);
  private readonly ends = new Int32Array(TAGS_KEPT);

  /** False if there is no whole checksum field before `limit`. */
  read(text: string, start: number, limit: number): boolean {
    if (start <= this.start || text.length !== this.text.length) this.starts.fill(0);
    this.text = text;
    this.start = start;
    const separator = text.charCodeAt(start + (text[start + 5] === 'T' ? 10 : 9));
    let sum = 0;
    let fields = 0;
    let dataLength = 0;
    for (let at = start; at < limit;) {
      const before = sum;
      let tag = 0;
      let code = text.charCodeAt(at);
      for (; code >= ZERO && code <= ZERO + 9 && at + 1 < limit; code = text.charCodeAt(++at)) {
        tag = (tag * 10 + code - ZERO) | 0;
        sum += code;
      }
      // Free text may hold a printable separator, and what follows it there is no field.
      if (code !== EQUALS) tag = 0;
      if (tag === Tag.checksum) return this.readChecksum(at + 1, limit, before, fields * (separator - SOH));
      if (tag > 0) fields++;
      const value = at + 1;
      if (dataLength > 0)
        for (const end = Math.min(limit, value + dataLength); at < end; at++) sum += text.charCodeAt(at);
      for (; at < limit; at++) {
        code = text.charCodeAt(at);
        sum = (sum + code) | 0;
        if (code === separator) break;
      }
      dataLength = givesLength(tag) ? Number(text.slice(value, at)) | 0 : 0;
      if (tag > 0 && tag < TAGS_KEPT && this.starts[tag]! <= start) {
        this.starts[tag] = value;
        this.ends[tag] = at;
      }
      at++;
    }
    return false;
  }

  /** Empty for a tag that the message lacks. */
  value(tag: number): string {
    return this.has(tag) ? this.text.slice(this.starts[tag], this.ends[tag]) : '';
  }

  /** 53 bits that a resend shares with its original. A sender may use an id again on another day. */
  orderId(day: number): number {
    const idTag = this.has(Tag.clientOrderId) ? Tag.clientOrderId : Tag.sequence;
    if (!this.has(idTag)) return 0;
    let low = day;
    let high = ~day;
    for (const tag of [Tag.sender, Tag.target, idTag]) {
      const end = this.has(tag) ? this.ends[tag]! : -1;
      for (let at = this.starts[tag]! - 1; at < end; at++) {
        const code = this.text.charCodeAt(at);
        low = Math.imul(low ^ code, 0x9e3779b1) ^ (low >>> 15);
        high = Math.imul(high ^ code, 0x5f356495) ^ (high >>> 13);
      }
    }
    return (high >>> 11) * 2 ** 32 + (low >>> 0);
  }

  private has(tag: number): boolean {
    return this.starts[tag]! > this.start;
  }

  /** A log shows SOH as its separator, and keeps the checksum from before. A sender that never used SOH counts its own. */
  private readChecksum(at: number, limit: number, sum: number, separatorSurplus: number): boolean {
    let checksum = 0;
    for (const end = at + CHECKSUM_DIGITS; at < end; at++) {
      const digit = at < limit ? this.text.charCodeAt(at) - ZERO : -1;
      if (digit < 0 || digit > 9) return false;
      checksum = 10 * checksum + digit;
    }
    this.hasRightChecksum = checksum === (sum - separatorSurplus) % 256 || checksum === sum % 256;
    return true;
  }
}
