import { expect, it, onTestFinished, vi } from 'vitest';
import { TextSpool } from './text-spool';

const LONG = 'é€'.repeat(200_000);

it('gives back what was added, in memory or on disk, less what came after a mark', () => {
  const spool = new TextSpool('lines');
  onTestFinished(() => spool.close());
  const text = () => Buffer.concat([...spool.read()]).toString();
  for (const part of [LONG, 'kept']) spool.add(part);
  const drop = spool.mark();
  for (const part of [LONG, LONG, 'dropped']) spool.add(part);
  drop();
  expect(text() === `${LONG}kept`).toBe(true);
  spool.add(`-${LONG}`);
  expect(text() === `${LONG}kept-${LONG}`).toBe(true);
});

it('names the cause when there is no room', () => {
  vi.stubEnv('TMPDIR', '/no/such/folder');
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(() => new TextSpool('lines').add(LONG)).toThrow('cannot keep lines in /no/such/folder');
});
