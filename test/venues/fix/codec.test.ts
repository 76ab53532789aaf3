import { expect, it } from 'vitest';
import { FixReader } from '../../../libs/venues/src/fix/codec';

function framed(body: string, { length = 0, checksum = 0, version = 'FIX.4.4' } = {}) {
  const bytes = Buffer.from(body.replaceAll('|', '\x01'));
  const start = Buffer.concat([Buffer.from(`8=${version}\x019=${bytes.length + length}\x01`), bytes]);
  const sum = (start.reduce((total, byte) => total + byte) + checksum) % 256;
  return Buffer.concat([start, Buffer.from(`10=${String(sum).padStart(3, '0')}\x01`)]);
}

const reader = () => new FixReader({ senderCompId: 'US', targetCompId: 'THEM' });
const LOGON = '35=A|49=THEM|56=US|34=7|554=secret|58=prêt|';

it('reads messages however the stream is cut, and keeps no credential', () => {
  const stream = Buffer.concat([framed(LOGON), framed(LOGON)]);
  const logon = { type: 'A', sequence: 7, fields: { Text: 'prêt' } };
  for (let cut = 0; cut <= stream.length; cut++) {
    const each = reader();
    expect([...each.push(stream.subarray(0, cut)), ...each.push(stream.subarray(cut))]).toEqual([logon, logon]);
  }
});

it.each([
  [/checksum/, framed(LOGON, { checksum: 1 })],
  [/length/, framed(LOGON, { length: 1 })],
  [/not FIX.4.4/, framed(LOGON, { version: 'FIX.4.2' })],
  [/CompIDs/, framed(LOGON.replace('THEM', 'OTHER'))],
  [/MsgSeqNum/, framed(LOGON.replace('34=7|', ''))],
  [/not FIX/, Buffer.from('554=secret\x01')],
  [/1 MiB/, Buffer.alloc(2 ** 20 + 1, 'x')],
])('refuses a message: %s', (problem, bytes) => {
  expect(reader().push(bytes)).toEqual([expect.stringMatching(problem)]);
});
