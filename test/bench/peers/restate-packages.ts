import { createRequire } from 'node:module';
import { folderOf } from './catalog';

export const requirePeer = createRequire(`${folderOf('restate')}/`);

export const SERVICE_PORT = 9080;
