import { InputError } from '@tranche/contracts/wire';
import type { Alert } from '@tranche/engine';
import { terminalText } from '@tranche/reports/text';
import { jsonLine, note } from '@tranche/reports/stdout';
import { signature, withClient, type ChangeFlags, type RemoteFlags } from '../../remote/session';

export interface AlertListFlags extends RemoteFlags {
  readonly unacknowledged?: boolean;
  readonly code?: string;
  readonly last: number;
}

function printAlert({ json }: RemoteFlags, alert: Alert): void {
  const { time, id, code, orderId, portfolio, message, acknowledged } = alert;
  const about = orderId ? `order ${orderId}: ` : portfolio ? `portfolio ${portfolio}: ` : '';
  const seen = acknowledged ? `  [acknowledged by ${acknowledged.operator} at ${acknowledged.at}]` : '';
  process.stdout.write(
    json ? jsonLine(alert) : `${terminalText(`${time}  ${id}  ${code}  ${about}${message}${seen}`)}\n`,
  );
}

export function list(flags: AlertListFlags): Promise<void> {
  return withClient(flags, async ({ monitoring }) => {
    const { code, unacknowledged, last } = flags;
    const alerts: Alert[] = [];
    for await (const alert of monitoring.alerts({ code, unacknowledged })) if (alerts.push(alert) === last) break;
    for (const alert of alerts.reverse()) printAlert(flags, alert);
    if (alerts.length === 0) note('No alerts.');
    if (alerts.length === last) note(`These are the last ${last}; --last shows more.`);
  });
}

export function watch(flags: RemoteFlags): Promise<void> {
  return withClient(flags, async (client) => {
    for await (const alert of client.events('alert')) printAlert(flags, alert);
  });
}

export function acknowledge(ids: readonly string[], flags: ChangeFlags): Promise<void> {
  return withClient(flags, async ({ monitoring }) => {
    const { operator } = signature(flags);
    if (operator === undefined) throw new InputError('give your name with --operator');
    for (const id of ids) printAlert(flags, await monitoring.acknowledge(id, operator));
  });
}
