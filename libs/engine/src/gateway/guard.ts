import { MAX_NESTING, messageOf, refusal, type Reply } from '@tranche/contracts';
import { unavailable } from './outcomes';

export type Operation = (body: unknown) => Promise<Reply<object>>;

const TOO_DEEP = refusal('invalid_request', `the request is nested more than ${MAX_NESTING} deep`);

function isDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((part) => isDeeperThan(levels - 1, part));
}

/**
 * The operation never throws, and never sees a deep request: a user's algorithm may take any JSON as a parameter, and
 * what is too deep to serialise could not be journalled.
 */
function guard(operation: Operation): Operation {
  return (body) =>
    isDeeperThan(MAX_NESTING, body)
      ? Promise.resolve(TOO_DEEP)
      : operation(body).catch((error: unknown) => unavailable(messageOf(error)));
}

export function guarded<Name extends string>(operations: Record<Name, Operation>): Record<Name, Operation> {
  const entries = Object.entries<Operation>(operations).map(([name, operation]) => [name, guard(operation)]);
  return Object.fromEntries(entries) as Record<Name, Operation>;
}
