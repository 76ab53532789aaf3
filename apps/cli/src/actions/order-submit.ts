import { randomBytes } from 'node:crypto';
import { OutcomeUnknownError } from '@tranche/client';
import { InputError } from '@tranche/contracts/wire';
import type { OrderRequestInput } from '@tranche/orders';
import { note } from '@tranche/reports/stdout';
import { orderDetails } from '../remote/order-text';
import { EXIT, print, signature, withClient, type ChangeFlags } from '../remote/session';

/** The other flags carry the names of the request's fields. */
export interface SubmitFlags extends ChangeFlags {
  readonly wait?: boolean;
  readonly duration?: number;
  readonly finish?: number;
  readonly algo?: string;
  readonly slices?: number;
  readonly clip?: string;
  readonly rate?: string;
  readonly param?: readonly string[];
}

type Fields = Readonly<Record<string, unknown>>;
const isFields = (value: unknown): value is Fields => typeof value === 'object' && !!value && !Array.isArray(value);

async function readOrder(file: string): Promise<Fields> {
  const { parseDocument } = await import('@tranche/datafiles/documents');
  const name = file === '-' ? 'standard input' : file;
  const order = await parseDocument(name, file === '-' ? process.stdin : undefined);
  if (isFields(order)) return order;
  throw new InputError(`${name} must hold one order: fields such as side and quantity`);
}

function withField(fields: unknown, [name, ...below]: readonly string[], value: unknown): unknown {
  if (name === undefined) return value;
  const own = isFields(fields) ? fields : {};
  return { ...own, [name]: withField(Object.hasOwn(own, name) ? own[name] : undefined, below, value) };
}

/** A number that would not be written the same again, such as the symbol 000001, stays text. */
function parameterOf(text: string): [path: string, value: unknown] {
  const [, name, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (name === undefined || value === undefined) throw new InputError(`--param ${text}: write it as name=value`);
  if (value === 'true' || value === 'false') return [`algo.${name}`, value === 'true'];
  const isNumber =
    /^-?\d/.test(value) && String(Number(value)) === value.replace(/(\.\d*?)0+$/, '$1').replace(/\.$/, '');
  return [`algo.${name}`, isNumber ? Number(value) : value];
}

function orderFrom(file: Fields, flags: SubmitFlags): OrderRequestInput {
  const { servers, timeout, json, wait, duration, finish, algo, slices, clip, rate, param = [], ...named } = flags;
  const renamed = {
    durationSeconds: duration,
    finishSeconds: finish,
    'algo.type': algo,
    'algo.slices': slices,
    'algo.clip': clip,
    'algo.rate': rate,
  };
  const defaults = { id: randomBytes(6).toString('hex'), ...signature({}) };
  return [...Object.entries({ ...named, ...renamed }), ...param.map(parameterOf)]
    .filter(([, value]) => value !== undefined)
    .reduce<unknown>((order, [path, value]) => withField(order, path.split('.'), value), {
      ...defaults,
      ...file,
    }) as OrderRequestInput;
}

export function submit(file: string | undefined, flags: SubmitFlags): Promise<void> {
  return withClient(flags, async (client) => {
    const request = orderFrom(file === undefined ? {} : await readOrder(file), flags);
    const { order, warnings = [] } = await client.submit(request).catch((error: unknown) => {
      // Without the id, which may have been made up here, a second try would start a second order.
      if (error instanceof OutcomeUnknownError)
        note(`to check on this order or send it again, use the id ${request.id}`);
      throw error;
    });
    for (const warning of warnings) note(`warning: ${warning}`);
    if (!flags.wait) return print(flags, order, orderDetails);
    note(`order ${order.id} is stored; it goes on if you stop waiting`);
    const finished = await client.waitUntilFinished(order.id);
    print(flags, finished, orderDetails);
    if (finished.state !== 'Placed') process.exitCode = EXIT.refused;
  });
}
