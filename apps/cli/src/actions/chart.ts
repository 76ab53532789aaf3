import { chartGraph, mermaidOf, orderMachine } from '@tranche/orders';

export function chart(): void {
  console.log(mermaidOf(chartGraph(orderMachine)));
}
