import type { PortfolioLimits, Reply } from '@tranche/contracts';
import type { PortfolioView } from '@tranche/risk';
import { randomId } from '../data/api';
import { inWords } from '../data/figures';
import { limitChanges } from '../data/typed';
import { command } from '../data/use-read';
import { dialog } from '../ui/dialog';
import { FormDialog } from '../ui/form-dialog';

export const LIMIT_NAMES = Object.keys({
  maxOrderNotional: true,
  maxPositionNotional: true,
  maxOpenNotional: true,
  maxDailyLoss: true,
} satisfies Record<keyof PortfolioLimits, true>) as (keyof PortfolioLimits)[];

export function editRiskLimits({ name: portfolio, limits }: PortfolioView): void {
  dialog.set(
    <FormDialog
      title={`Risk limits of ${portfolio}`}
      action="Save"
      fields={LIMIT_NAMES.map((name) => ({
        name,
        label: inWords(name),
        initial: limits[name],
        placeholder: 'no limit',
      }))}
      send={(changed) => command('risk.limits', { portfolio, limits: limitChanges(changed), requestId: randomId() })}
    />,
  );
}

/** Without a portfolio, for all of them. */
export function confirmKill(portfolio?: string): void {
  const requestId = randomId();
  const send = async ({ word }: Readonly<Record<string, string>>): Promise<Reply<object>> =>
    word?.toLowerCase() === 'kill'
      ? command('risk.kill', { portfolio, requestId })
      : { ok: false, error: { code: 'invalid_request', field: 'word', message: 'nothing was killed' } };
  dialog.set(
    <FormDialog
      title={`Kill ${portfolio ?? 'every portfolio'}?`}
      action="Kill"
      tone="danger"
      fields={[{ name: 'word', label: 'Type kill to confirm', isWide: true }]}
      send={send}
    >
      <p>Live orders are terminated and their children cancelled. New orders are refused until the switch is lifted.</p>
    </FormDialog>,
  );
}

export function confirmLift(portfolio?: string): void {
  const requestId = randomId();
  dialog.set(
    <FormDialog
      title={`Lift the kill of ${portfolio ?? 'every portfolio'}?`}
      action="Lift"
      send={() => command('risk.lift', { portfolio, requestId })}
    >
      <p>New orders are taken again. Those that were killed stay terminated.</p>
    </FormDialog>,
  );
}
