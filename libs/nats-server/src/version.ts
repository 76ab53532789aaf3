import { InputError } from '@tranche/contracts';

export const PINNED_VERSION = '2.15.3';

/** Before this series, two conditional writes to a replicated stream could both win, and the journal would not fence. */
const OLDEST_SAFE = { major: 2, minor: 11 };

export function isSafeVersion(version: string): boolean {
  const [major = NaN, minor = NaN] = version.replace(/^v/, '').split('.').map(Number);
  return major > OLDEST_SAFE.major || (major === OLDEST_SAFE.major && minor >= OLDEST_SAFE.minor);
}

export function assertSafeVersion(version: string, server = 'The NATS server'): void {
  if (isSafeVersion(version)) return;
  throw new InputError(
    `${server} is version ${version}, whose conditional writes are not safe. ` +
      `Tranche needs ${OLDEST_SAFE.major}.${OLDEST_SAFE.minor} or newer, and is tested with ${PINNED_VERSION}.`,
  );
}
