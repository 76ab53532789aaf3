import { InputError } from '@tranche/contracts';
import { historyQuerySchema, listQuerySchema, type OperationName } from '@tranche/engine';
import { orderCommandSchemas, type Algorithms } from '@tranche/orders';
import { killSchema, liftSchema, setLimitsSchema, showRiskSchema } from '@tranche/risk';
import * as z from 'zod';
import { loadAlgorithms } from './algorithm-modules';

export interface SchemaFlags {
  readonly algorithms?: string[];
}

type JsonSchema = z.core.JSONSchema.JSONSchema;

const REQUESTS: Record<OperationName | 'status', z.ZodType> = {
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
  status: z.object({}),
};

const jsonSchemaOf = (schema: z.ZodType): JsonSchema => z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });

/** The request's own schema leaves the fields of `algo` to the algorithm that it names. */
function algoSchema(algorithms: Algorithms): JsonSchema {
  const oneOf = [...algorithms.values()].map(({ type, parameters }): JsonSchema => {
    const { $schema, properties, required = [], ...rest } = jsonSchemaOf(parameters);
    return {
      title: type,
      ...rest,
      properties: { type: { const: type }, ...properties },
      required: ['type', ...required],
    };
  });
  return { oneOf };
}

export async function schema(name: string | undefined, flags: SchemaFlags): Promise<void> {
  const schemas = new Map(
    Object.entries(REQUESTS).map(([title, request]) => [title, { title, ...jsonSchemaOf(request) }]),
  );
  schemas.get('order.submit')!.properties!['algo'] = algoSchema(await loadAlgorithms(flags.algorithms ?? []));
  const chosen = name === undefined ? Object.fromEntries(schemas) : schemas.get(name.replace(/^tranche\./, ''));
  if (!chosen) throw new InputError(`there is no such operation; choose from ${[...schemas.keys()].join(', ')}`);
  console.log(JSON.stringify(chosen, null, 2));
}
