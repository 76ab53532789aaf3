import { InputError } from '@tranche/contracts';
import {
  ALERT_SCHEMAS,
  historyQuerySchema,
  listQuerySchema,
  seriesQuerySchema,
  type SeriesOperations,
  type OperationName,
} from '@tranche/engine';
import { MONITORING_SCHEMAS } from '@tranche/monitoring';
import { algoJsonSchema, jsonSchemaOf, orderCommandSchemas } from '@tranche/orders';
import { toStdout } from '@tranche/reports/stdout';
import { killSchema, liftSchema, setLimitsSchema, showRiskSchema } from '@tranche/risk';
import * as z from 'zod';
import { loadAlgorithms } from './algorithm-modules';

export interface SchemaFlags {
  readonly algorithms?: string[];
}

const REQUESTS: Record<OperationName | keyof SeriesOperations | 'status', z.ZodType> = {
  'order.submit': orderCommandSchemas.submit,
  'order.pause': orderCommandSchemas.pause,
  'order.resume': orderCommandSchemas.resume,
  'order.terminate': orderCommandSchemas.terminate,
  'order.amend': orderCommandSchemas.amend,
  'order.get': orderCommandSchemas.get,
  'order.list': listQuerySchema,
  'order.history': historyQuerySchema,
  'risk.show': showRiskSchema,
  'risk.limits': setLimitsSchema,
  'risk.kill': killSchema,
  'risk.lift': liftSchema,
  'factors.list': z.object({}),
  'factors.query': seriesQuerySchema,
  'factors.signals': seriesQuerySchema,
  ...MONITORING_SCHEMAS,
  ...ALERT_SCHEMAS,
  status: z.object({}),
};

export async function schema(name: string | undefined, flags: SchemaFlags): Promise<void> {
  const schemas = new Map(
    Object.entries(REQUESTS).map(([title, request]) => [title, { title, ...jsonSchemaOf(request) }]),
  );
  schemas.get('order.submit')!.properties!['algo'] = algoJsonSchema(await loadAlgorithms(flags.algorithms ?? []));
  const chosen = name === undefined ? Object.fromEntries(schemas) : schemas.get(name.replace(/^tranche\./, ''));
  if (!chosen) throw new InputError(`there is no such operation; choose from ${[...schemas.keys()].join(', ')}`);
  await toStdout([JSON.stringify(chosen, null, 2), '\n']);
}
