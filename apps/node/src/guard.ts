import { MAX_NESTING, messageOf, refusal } from '@tranche/contracts';
import { unavailable, type Operation } from '@tranche/engine';

const TOO_DEEP = refusal('invalid_request', `the request is nested more than ${MAX_NESTING} deep`);

function isDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((part) => isDeeperThan(levels - 1, part));
}

/**
 * The operation never throws, and never sees a deep request: a user's algorithm may take any JSON as a parameter, and
 * what is too deep to serialise could not be journalled.
 */
export function guarded(operation: Operation): Operation {
  return (body) =>
    isDeeperThan(MAX_NESTING, body)
      ? Promise.resolve(TOO_DEEP)
      : operation(body).catch((error: unknown) => unavailable(messageOf(error)));
}
