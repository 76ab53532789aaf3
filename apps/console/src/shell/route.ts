import { Signal } from '../data/signal';

const read = (): string[] => location.hash.split('/').slice(1);

/** The parts after `#/`: a page, and perhaps an order's id. */
export const route = new Signal(read());
addEventListener('hashchange', () => route.set(read()));

export function go(...parts: string[]): void {
  location.hash = `/${parts.join('/')}`;
}
