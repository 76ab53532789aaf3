import { fixVenueSchema, fromIso } from '@tranche/contracts';
import { describe, expect, it } from 'vitest';
import type { Fields, LinkMessage } from '../fix';
import { isResetDue } from './sequences';
import { Session } from './session';

/** A session that has logged on, with 10 as the next number either way. */
function open() {
  const settings = fixVenueSchema.parse({
    venue: 'x',
    host: '127.0.0.1',
    port: 1,
    senderCompId: 'A',
    targetCompId: 'B',
  });
  const session = new Session(settings, { nextOut: 7, nextIn: 8, series: 0, since: 0 });
  const taken: number[] = [];
  function tell(input: LinkMessage) {
    session.receive(input, {
      take: ({ type, sequence }) => type === '8' && taken.push(sequence),
      skippedFrom() {},
      ready() {},
    });
    return session.takeOutput();
  }
  const hear = (type: string, sequence: number, fields: Fields = {}) =>
    tell({ type: 'received', message: { type, sequence, fields } });
  tell({ type: 'connected', link: 1, wallTime: 0 });
  hear('A', 8);
  hear('0', 9, { TestReqID: 'sync-8' });
  return { session, taken, tell, hear };
}

describe('the session', () => {
  it('asks once for a gap, takes messages in order, and is ready only after a new test request', () => {
    const { session, taken, hear } = open();
    expect(hear('8', 12)?.messages).toMatchObject([{ type: '2', body: { BeginSeqNo: 10, EndSeqNo: 0 } }]);
    expect(hear('8', 13)).toBeUndefined();
    hear('4', 10, { GapFillFlag: 'Y', NewSeqNo: '12', PossDupFlag: 'Y' });
    hear('8', 12, { PossDupFlag: 'Y' });
    expect(hear('8', 13, { PossDupFlag: 'Y' })?.messages).toMatchObject([{ body: { TestReqID: 'sync-11' } }]);
    hear('0', 14, { TestReqID: 'sync-8' });
    expect([taken, session.isReady]).toEqual([[12, 13], false]);
    hear('0', 15, { TestReqID: 'sync-11' });
    expect(session.isReady).toBe(true);
  });

  it('drops a possible duplicate, and logs out on any other number that is too low', () => {
    const { taken, hear } = open();
    expect(hear('8', 9, { PossDupFlag: 'Y' })).toBeUndefined();
    expect(hear('8', 9)).toMatchObject({ messages: [{ type: '5' }], hangUp: expect.stringMatching(/expecting 10/) });
    hear('8', 10);
    expect(taken).toEqual([]);
  });

  it('follows a sequence reset forwards, never back', () => {
    const { session, hear } = open();
    for (const NewSeqNo of ['50', '20', 'x']) hear('4', 1, { NewSeqNo });
    expect(session.sequences.nextIn).toBe(50);
  });

  it('resets its numbers at the first logon after the daily time', () => {
    const since = fromIso('2026-03-02T22:30:00Z');
    expect(isResetDue('22:00', since, fromIso('2026-03-03T21:59:59Z'))).toBe(false);
    expect(isResetDue('22:00', since, fromIso('2026-03-03T22:00:00Z'))).toBe(true);
  });
});
