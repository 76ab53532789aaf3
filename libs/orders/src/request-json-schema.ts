import * as z from 'zod';
import type { Algorithms } from './algorithms/registry';

export type JsonSchema = z.core.JSONSchema.JSONSchema;

export function jsonSchemaOf(schema: z.ZodType): JsonSchema {
  return z.toJSONSchema(schema, {
    io: 'input',
    unrepresentable: 'any',
    // zod leaves out the default of a field that is transformed, since it may not be valid input. Ours are.
    override({ zodSchema: { _zod }, jsonSchema }) {
      if (_zod.def.type === 'default') jsonSchema.default = _zod.def.defaultValue;
    },
  });
}

/** The request's own schema leaves the fields of `algo` to the algorithm that it names. */
export function algoJsonSchema(algorithms: Algorithms): JsonSchema {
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
