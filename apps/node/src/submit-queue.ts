import { refusal, type Reply } from '@tranche/contracts';
import type { Operation } from '@tranche/engine';

/** Each submit claims its id by a synced write of its own. Thousands at once would all time out, and none be stored. */
const MAX_RUNNING = 256;
/** Leaves most of the gateway's room to cancels, which never queue here. */
const MAX_QUEUED = 5_000;
/** Short of the time after which a client sends again. */
const MAX_WAIT_MS = 1_500;
const SWEEP_MS = 100;

const TOO_MANY = refusal('overloaded', 'new orders are coming faster than they can be stored; nothing was done');

interface Queued {
  readonly body: unknown;
  readonly since: number;
  readonly answer: (reply: Reply<object>) => void;
}

/** Lets submits in at the pace of the store, first come first served. One that is turned away has not been run. */
export function queued(submit: Operation): Operation {
  const queue: Queued[] = [];
  let running = 0;
  let sweep: NodeJS.Timeout | undefined;

  function run({ body, answer }: Queued): void {
    running++;
    void submit(body).then((reply) => {
      running--;
      answer(reply);
      const next = queue.shift();
      if (next) run(next);
    });
  }

  function turnAwayOverdue(): void {
    const cutOff = performance.now() - MAX_WAIT_MS;
    while (queue[0] && queue[0].since <= cutOff) queue.shift()!.answer(TOO_MANY);
    sweep = queue.length > 0 ? setTimeout(turnAwayOverdue, SWEEP_MS) : undefined;
  }

  return (body) =>
    new Promise((answer) => {
      const request = { body, answer, since: performance.now() };
      if (running < MAX_RUNNING) return run(request);
      if (queue.length === MAX_QUEUED) return answer(TOO_MANY);
      queue.push(request);
      sweep ??= setTimeout(turnAwayOverdue, SWEEP_MS);
    });
}
