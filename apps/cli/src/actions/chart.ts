import { chartGraph, mermaidOf, orderMachine } from '@tranche/orders';
import { toStdout } from '@tranche/reports/stdout';

export async function chart(): Promise<void> {
  await toStdout([mermaidOf(chartGraph(orderMachine)), '\n']);
}
