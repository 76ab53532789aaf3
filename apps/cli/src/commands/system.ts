import type { Command } from 'commander';
import type { SchemaFlags } from '../actions/schema';
import type { RemoteFlags } from '../remote/session';
import { talks } from './remote-flags';

export function addSystemCommands(program: Command): void {
  talks(program.command('status').description('print the nodes and shards of a running system')).action(
    async (flags: RemoteFlags) => (await import('../actions/status')).status(flags),
  );

  program
    .command('schema')
    .description('print the JSON Schema of a request')
    .argument('[name]', 'an operation, such as order.submit (default: all, by name)')
    .option('--algorithms <modules...>', 'modules with your own algorithms')
    .action(async (name: string | undefined, flags: SchemaFlags) =>
      (await import('../actions/schema')).schema(name, flags),
    );
}
