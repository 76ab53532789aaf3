import { fileURLToPath } from 'node:url';

/** Each peer has a folder of its own here, since their dependencies conflict. Git ignores it. */
export const folderOf = (peer: string): string => fileURLToPath(new URL(`../../../.peers/${peer}`, import.meta.url));

/** Written last by an install, so that one that broke off leaves its peer missing. */
export const markerOf = (peer: string): string => `${folderOf(peer)}/installed`;

export const NPM_PEERS = {
  restate: ['@restatedev/restate-server', '@restatedev/restate-sdk', '@restatedev/xstate', 'xstate@5', 'undici@7'],
};

export const PYPI_PEERS = {
  'nautilus-1': ['nautilus_trader<2'],
  'nautilus-2': ['nautilus_trader>=2.0.0rc0', 'numpy'],
  hftbacktest: ['hftbacktest'],
  deephaven: ['deephaven-server'],
};

export type PythonPeer = keyof typeof PYPI_PEERS;
