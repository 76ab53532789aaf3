import type { Command } from 'commander';
import type { LimitFlags, RiskFlags } from '../actions/risk';
import { changes, talks } from './remote-flags';

const actions = (): Promise<typeof import('../actions/risk')> => import('../actions/risk');

export function addRiskCommands(program: Command): void {
  const risk = program.command('risk').description('positions, limits and the kill switch of a running system');
  const scoped = (name: string, description: string, byDefault = 'all'): Command =>
    risk.command(name).description(description).option('--portfolio <name>', `one portfolio (default: ${byDefault})`);

  talks(scoped('show', 'print the kill switch, limits, positions and profit')).action(async (flags: RiskFlags) =>
    (await actions()).show(flags),
  );

  const limits = scoped('limits', 'print or change limits; the amount "none" removes one', 'default')
    .option('--max-order-notional <amount>', 'the largest order')
    .option('--max-position-notional <amount>', 'the largest position, with what live orders may still fill')
    .option('--max-open-notional <amount>', 'the most that all live orders may still fill')
    .option('--max-daily-loss <amount>', 'past this loss, orders that add risk are held');
  changes(limits).action(async (flags: LimitFlags) => (await actions()).limits(flags));

  changes(scoped('kill', 'terminate live orders at once, and refuse new ones')).action(async (flags: RiskFlags) =>
    (await actions()).kill(flags),
  );
  changes(scoped('lift', 'take new orders again; terminated ones stay so')).action(async (flags: RiskFlags) =>
    (await actions()).lift(flags),
  );
}
