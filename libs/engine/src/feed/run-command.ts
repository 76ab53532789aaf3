import type { Reply } from '@tranche/contracts';
import { sleep, type Clock } from '@tranche/runtime';
import { contentId } from '../deployment';
import type { OperationName } from '../gateway/gateway';
import type { ScheduledCommand } from '../scheduled-commands';

const RETRY_MS = 100;

export interface CommandRunner {
  readonly call: (operation: OperationName, body: unknown) => Promise<Reply<object>>;
  readonly onReply: (command: ScheduledCommand, reply: Reply<object>) => void;
  readonly isStopped: () => boolean;
}

/** Repeats a scenario's command until it has a definite answer. */
export async function runCommand(command: ScheduledCommand, runner: CommandRunner, clock: Clock): Promise<void> {
  // Named by content, so that a feed which restarts at this very time does not run it twice.
  const requestId = `replay-${contentId(JSON.stringify(command))}`;
  const isObject = typeof command.body === 'object' && command.body !== null;
  const body = isObject ? { requestId, ...command.body } : command.body;
  while (!runner.isStopped()) {
    const reply = await runner.call(command.operation, body);
    if (reply.ok || (reply.error.code !== 'unavailable' && reply.error.code !== 'overloaded'))
      return runner.onReply(command, reply);
    await sleep(clock, RETRY_MS);
  }
}
