import { InputError } from '@tranche/contracts';
import { describe, expect, it } from 'vitest';
import * as z from 'zod';
import { builtInAlgorithms, withAlgorithms } from './registry';

const mine = { type: 'mine', parameters: z.strictObject({}), start: () => 0, decide: () => 0 };

describe("users' algorithms", () => {
  it('join the built-in ones without changing them', () => {
    expect([...withAlgorithms([mine]).keys()]).toEqual([...builtInAlgorithms.keys(), 'mine']);
  });

  it.each([
    [undefined, 'Not an algorithm'],
    [{ ...mine, type: 'twap' }, 'already'],
    [{ ...mine, type: 'My Algorithm' }, 'type'],
    [{ ...mine, parameters: {} }, 'parameters: must be a zod schema'],
    [{ ...mine, decide: undefined }, 'decide'],
    [{ ...mine, chek: () => 0 }, 'chek'],
  ])('are refused with the cause (%#)', (exported, cause) => {
    expect(() => withAlgorithms([exported])).toThrow(InputError);
    expect(() => withAlgorithms([exported])).toThrow(cause);
  });
});
