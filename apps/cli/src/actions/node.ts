import { caselessEnum, InputError, labelSchema, validate } from '@tranche/contracts';
import { ROLES } from '@tranche/engine';
import { endpointsFrom, startNode, TradingConsole } from '@tranche/node';
import * as z from 'zod';
import { CONSOLE_FILES } from '../bundled';
import { loadAlgorithms } from './algorithm-modules';
import { loadFactorCode } from './factor-modules';
import { takeHttpPort, type HttpFlags } from './http';
import { createLog, runService } from './service';

export interface NodeFlags extends HttpFlags {
  readonly servers?: string;
  readonly roles?: string;
  readonly name?: string;
  readonly algorithms?: string[];
  readonly factors?: string[];
  readonly replicas?: number;
  readonly shards?: number;
  readonly storageLimit?: number;
}

const identitySchema = z.object({ name: labelSchema.optional(), roles: z.array(caselessEnum(ROLES)).optional() });

export function node(flags: NodeFlags): Promise<never> {
  return runService(async (service) => {
    const identity = validate(identitySchema, {
      name: flags.name,
      roles: flags.roles?.split(',').map((role) => role.trim()),
    });
    if (!identity.ok) throw new InputError(`--${identity.error.message}`);
    const http = await takeHttpPort(service, flags);
    const tradingConsole = http && new TradingConsole(http, CONSOLE_FILES);
    const algorithms = await loadAlgorithms(flags.algorithms ?? []);
    const running = await startNode({
      ...flags,
      name: identity.value.name,
      roles: identity.value.roles,
      connection: { servers: flags.servers },
      algorithms,
      factorCode: await loadFactorCode(flags.factors ?? []),
      log: createLog(),
      metrics: http?.metrics,
      endpoints: endpointsFrom(process.env),
    });
    service.onStop(() => running.stop());
    await http?.serve(running, tradingConsole!.routes(algorithms));
    console.log(
      `ready: node ${running.name} on ${running.connection.getServer()}${http ? `, HTTP on ${http.url}` : ''}`,
    );
    const error = await running.connection.closed();
    if (error) throw new InputError(`NATS closed the connection: ${error.message}`);
  });
}
