import { expect, test, vi } from 'vitest';
import * as z from 'zod';
import { batchOf } from './batch';
import { validate } from './replies';

test('a batch is checked up to its first wrong item, whose misspelt field is named', () => {
  const seen = vi.fn((size) => size);
  const rows = z.strictObject({ rows: batchOf(z.strictObject({ size: z.number().transform(seen) }), { max: 3 }) });
  const fault = (...given) => validate(rows, { rows: given }).error;
  expect(fault({ size: 1 }, { sise: 2 }, { size: 3 }).message).toBe('rows.1.sise: is not a known field');
  expect(seen.mock.calls.map(([size]) => size)).toEqual([1]);
  expect(fault({}).message).toBe('rows.0.size: is required');
  expect(fault(...Array(4).fill({ size: 1 })).field).toBe('rows');
  expect(validate(rows, { rows: [{ size: 1 }, { size: 2 }] }).value).toEqual({ rows: [{ size: 1 }, { size: 2 }] });
});
