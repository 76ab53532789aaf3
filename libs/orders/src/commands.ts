import { refusal, validate, type Reply } from '@tranche/contracts';
import type * as z from 'zod';
import type { Algorithms, BuiltInAlgoInput } from './algorithms/registry';
import { amendSchema, orderReferenceSchema, orderRequestSchema, terminateSchema, type OrderRequest } from './request';

export type OrderRequestInput = Omit<z.input<typeof orderRequestSchema>, 'algo'> & {
  algo: BuiltInAlgoInput | { type: string & {}; [parameter: string]: unknown };
};

export interface SubmitCommand {
  readonly type: 'submit';
  readonly id: string;
  readonly requestId?: string;
  readonly request: OrderRequest;
}
export type AmendCommand = { readonly type: 'amend' } & z.output<typeof amendSchema>;
export type OrderCommand =
  | SubmitCommand
  | AmendCommand
  | ({ readonly type: 'terminate' } & z.output<typeof terminateSchema>)
  | ({ readonly type: 'pause' | 'resume' | 'get' } & z.output<typeof orderReferenceSchema>);
export type OrderCommandName = OrderCommand['type'];

export const orderCommandSchemas = {
  submit: orderRequestSchema,
  pause: orderReferenceSchema,
  resume: orderReferenceSchema,
  terminate: terminateSchema,
  amend: amendSchema,
  get: orderReferenceSchema,
} as const;

/** Checks all that can be checked without the order or the market. The order trusts the result. */
export function parseOrderCommand(
  name: OrderCommandName,
  body: unknown,
  algorithms: Algorithms,
): Reply<{ command: OrderCommand }> {
  if (name === 'submit') return parseSubmit(body, algorithms);
  const parsed = validate(orderCommandSchemas[name], body);
  return parsed.ok ? { ok: true, command: { type: name, ...parsed.value } } : parsed;
}

function parseSubmit(body: unknown, algorithms: Algorithms): Reply<{ command: SubmitCommand }> {
  const parsed = validate(orderRequestSchema, body);
  if (!parsed.ok) return parsed;
  const { requestId, ...fields } = parsed.value;
  const { type, ...given } = fields.algo;
  const algorithm = algorithms.get(type.toLowerCase());
  if (!algorithm) {
    return refusal('invalid_request', `algo.type: must be one of ${[...algorithms.keys()].join(', ')}`, 'algo.type');
  }
  const parameters = validate(algorithm.parameters, given, 'algo');
  if (!parameters.ok) return parameters;
  const request = { ...fields, algo: { type: algorithm.type, ...parameters.value } };
  return { ok: true, command: { type: 'submit', id: request.id, ...(requestId && { requestId }), request } };
}
