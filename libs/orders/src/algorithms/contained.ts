import { messageOf, refusal, type Refusal } from '@tranche/contracts';
import type { Algorithm } from '../algorithm';
import { noteOf } from '../desk-input';
import { MAX_MEMORY_LENGTH } from '../limits';

/** Gives a user's code copies, so that a backtest and a restarted node see the same and stored state stays as it was. */
export function contained(algorithm: Algorithm): Algorithm {
  const { check, tend, ceiling, hedgeIn, report } = algorithm;
  return {
    ...algorithm,
    parameters: algorithm.parameters.superRefine((given, context) => {
      const path = pathToUnstorable(given);
      if (path) context.addIssue({ code: 'custom', path, message: "the algorithm's schema must leave it plain JSON" });
    }),
    check: check && ((proposal, given) => verdictOf(() => check.call(algorithm, proposal, structuredClone(given)))),
    start: (desk, given) => asStored(atOnce(algorithm.start(desk, structuredClone(given)))),
    decide: (desk, given, memory) => remembered(memory, (copy) => algorithm.decide(desk, structuredClone(given), copy)),
    tend: tend && ((desk, given, memory) => remembered(memory, (copy) => tend(desk, structuredClone(given), copy))),
    ceiling: ceiling && ((desk, given, memory) => atOnce(ceiling(desk, structuredClone(given), asStored(memory)))),
    hedgeIn: hedgeIn && ((given) => atOnce(hedgeIn.call(algorithm, structuredClone(given)))),
    report:
      report &&
      ((given, memory) => {
        try {
          return { details: asStored(atOnce(report(structuredClone(given), asStored(memory)))) };
        } catch (error) {
          // Every reply holds a view, so a report that throws would make the order impossible to stop.
          return { details: { error: messageOf(error) } };
        }
      }),
  };
}

function atOnce<Result>(result: Result): Result {
  const promised = result as Partial<PromiseLike<unknown>> | undefined;
  if (typeof promised?.then !== 'function') return result;
  // A rejection that nobody hears would end the process.
  promised.then(undefined, () => undefined);
  throw new Error('an algorithm cannot be async');
}

function remembered(memory: unknown, decide: (copy: unknown) => unknown): unknown {
  const copy = asStored(memory);
  const result = atOnce(decide(copy));
  return asStored(result === undefined ? copy : result);
}

function asStored(value: unknown): unknown {
  const json = JSON.stringify(value ?? null);
  if (json.length > MAX_MEMORY_LENGTH) throw new Error(`its memory is over ${MAX_MEMORY_LENGTH} characters of JSON`);
  return JSON.parse(json);
}

/** Only a refusal or nothing will do: anything else would pass for neither, and skip the order's own later checks. */
function verdictOf(check: () => Refusal | undefined): Refusal | undefined {
  try {
    const verdict = atOnce(check());
    if (!verdict) return undefined;
    if (verdict.ok !== false) throw new Error('it must return a refusal or nothing');
    const { code, message, field } = asStored(verdict.error) as Refusal['error'];
    return refusal(code, noteOf(message), field);
  } catch (error) {
    return refusal('invalid_request', `algo: its check failed: ${noteOf(messageOf(error))}`, 'algo');
  }
}

/** The path to the first part of a value that JSON would not give back. */
function pathToUnstorable(value: unknown): string[] | undefined {
  if (typeof value === 'number') return Number.isFinite(value) ? undefined : [];
  if (value === null || ['string', 'boolean', 'undefined'].includes(typeof value)) return undefined;
  if (!Array.isArray(value) && Object.getPrototypeOf(value) !== Object.prototype) return [];
  for (const [key, part] of Object.entries(value as object)) {
    const path = pathToUnstorable(part);
    if (path) return [key, ...path];
  }
  return undefined;
}
