import * as z from 'zod';

const SECOND = 1_000_000;

/** Shows nothing, and takes one clip at a time, at most once a second, while the spread is tight. */
export default {
  type: 'sniper',
  parameters: z.strictObject({
    clip: z.number().positive(),
    maxSpreadTicks: z.int().min(0).default(1),
  }),

  start: () => ({ shots: 0, nextAt: 0 }),

  decide(desk, { clip, maxSpreadTicks }, memory) {
    if (desk.children.length > 0) return memory;
    if (desk.time < memory.nextAt) {
      desk.wakeAt(memory.nextAt);
      return memory;
    }
    // Without a usable book the desk has already said why, and will wake the order.
    const book = desk.book();
    if (!book) return memory;

    const { venue, symbol, tickSize } = desk.instrument;
    if (book.ask.minus(book.bid).div(tickSize).gt(maxSpreadTicks)) {
      desk.waitFor('a tight spread');
      desk.wakeOn({ on: 'book', instrument: { venue, symbol } });
      return memory;
    }
    if (desk.send(clip, { timeInForce: 'ioc' }) !== 'sent') return memory;
    return { shots: memory.shots + 1, nextAt: desk.time + SECOND };
  },

  report: (_parameters, { shots }) => ({ shots }),
};
