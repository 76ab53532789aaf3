import { InvalidArgumentError, type Command } from 'commander';
import { serversOption } from '../flags';

const SECONDS_IN = { '': 1, s: 1, m: 60, h: 3_600, d: 86_400 };

export function duration(text: string): number {
  const [, count, unit] = /^(\d*\.?\d+) ?([smhd]?)$/i.exec(text) ?? [];
  if (Number(count) > 0) return Number(count) * SECONDS_IN[unit!.toLowerCase() as keyof typeof SECONDS_IN];
  throw new InvalidArgumentError('It must be a time above 0, such as 90, 90s, 5m or 1.5h.');
}

/** Adds the flags of every command that talks to a running system. */
export function talks(command: Command): Command {
  return command
    .optionsGroup('General options:')
    .addOption(serversOption())
    .option('--timeout <time>', 'how long to try for an answer (default: 15s)', duration)
    .option('--json', 'print JSON');
}

/** The same for a command that changes something. */
export function changes(command: Command): Command {
  return talks(command)
    .option('--operator <name>', 'who is recorded as giving the command (default: your user name)')
    .option('--request-id <id>', 'to repeat a command whose outcome was unknown');
}
