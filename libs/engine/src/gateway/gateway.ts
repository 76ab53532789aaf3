import { orderAddress, validate, type Refusal, type Reply } from '@tranche/contracts';
import { parseOrderCommand, type Algorithms } from '@tranche/orders';
import { parseRiskCommand } from '@tranche/risk';
import type { Address, Journal } from '@tranche/runtime';
import { guarded, type Operation } from './guard';
import { listOrders, type ListSources } from './list-orders';
import { orderHistory } from './order-history';
import { refusalOf } from './outcomes';
import { historyQuerySchema, listQuerySchema } from './queries';

export interface GatewayOptions extends ListSources {
  readonly journal: Journal;
  readonly algorithms: Algorithms;
  /** Names a command that came without a `requestId`, where its answer may have to wait for another actor. */
  readonly newRequestId: () => string;
  /** Why new orders cannot be taken now, if there is a reason. */
  readonly refuseSubmit?: () => Refusal | undefined;
}

export type OperationName = keyof ReturnType<typeof operationsOf>;
export type Gateway = Record<OperationName, Operation>;

/** Every operation that users can call, by the name that follows `tranche.` in its subject. None of them throws. */
export function createGateway(options: GatewayOptions): Gateway {
  return guarded(operationsOf(options));
}

// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- its keys define OperationName
function operationsOf(options: GatewayOptions) {
  const { topology, callShard, algorithms, newRequestId } = options;

  async function ask(to: Address, message: object): Promise<Reply<object>> {
    const outcome = await callShard<Reply<object>>(topology.shardOf(to), { type: 'request', to, message });
    return outcome.kind === 'answered' ? outcome.body : refusalOf(outcome);
  }

  const named = (message: { readonly type: string; readonly requestId?: string }): object =>
    MAY_WAIT.has(message.type) && message.requestId === undefined ? { ...message, requestId: newRequestId() } : message;

  const order =
    (name: Parameters<typeof parseOrderCommand>[0]): Operation =>
    async (body) => {
      const parsed = parseOrderCommand(name, body, algorithms);
      if (!parsed.ok) return parsed;
      const refused = name === 'submit' ? options.refuseSubmit?.() : undefined;
      return refused ?? ask(orderAddress(parsed.command.id), named(parsed.command));
    };

  const risk =
    (name: Parameters<typeof parseRiskCommand>[0]): Operation =>
    async (body) => {
      const parsed = parseRiskCommand(name, body);
      return parsed.ok ? ask(parsed.to, named(parsed.message)) : parsed;
    };

  const list: Operation = async (body) => {
    const query = validate(listQuerySchema, body);
    return query.ok ? listOrders(options, query.value) : query;
  };

  const history: Operation = async (body) => {
    const query = validate(historyQuerySchema, body);
    return query.ok ? orderHistory(options, query.value) : query;
  };

  return {
    'order.submit': order('submit'),
    'order.pause': order('pause'),
    'order.resume': order('resume'),
    'order.terminate': order('terminate'),
    'order.amend': order('amend'),
    'order.get': order('get'),
    'order.list': list,
    'order.history': history,
    'risk.kill': risk('kill'),
    'risk.lift': risk('lift'),
    'risk.limits': risk('limits'),
    'risk.show': risk('show'),
  };
}

const MAY_WAIT = new Set(['submit', 'amend', 'kill', 'lift']);
