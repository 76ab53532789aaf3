import * as z from 'zod';
import { namesMissingField } from './replies';

/** A long list. `z.array` describes the faults of every item, which for a batch that is all wrong takes seconds. */
export function batchOf<Item extends z.ZodType>(
  item: Item,
  { min = 0, max = Infinity } = {},
): z.ZodType<z.output<Item>[], z.input<Item>[]> {
  return z
    .array(z.custom<z.input<Item>>())
    .min(min)
    .max(max)
    .transform((items, context) => {
      const checked: z.output<Item>[] = [];
      for (const [index, given] of items.entries()) {
        const result = item.safeParse(given, namesMissingField);
        if (result.success) checked.push(result.data);
        else {
          for (const issue of result.error.issues) context.addIssue({ ...issue, path: [index, ...issue.path] });
          break;
        }
      }
      return checked;
    });
}
