import { fixSymbolOf, MILLISECOND, type ChildOrder, type FixVenue, type Micros } from '@tranche/contracts';
import { MsgType, type Body, type Fields, type Request } from '../fix';

const TIME_IN_FORCE = { day: '0', ioc: '3', fok: '4', goodTillDate: '6' } as const;
const LIMIT = '2';
const AUTOMATED = '1';
const PARTICIPATE_DO_NOT_INITIATE = '6';

function identityOf(child: ChildOrder, settings: FixVenue): Body {
  return {
    Account: settings.account,
    Instrument: { Symbol: fixSymbolOf(settings, child.symbol) },
    Side: child.side === 'buy' ? '1' : '2',
  };
}

export function isGoodTillDate({ timeInForce, expiresAt }: ChildOrder, settings: FixVenue): boolean {
  return timeInForce === 'gtc' && settings.goodTillDate && expiresAt !== undefined;
}

/** Always a limit order, since a market child has a protective price. */
export function newOrder(child: ChildOrder, settings: FixVenue, time: Micros): Request {
  const { timeInForce, expiresAt } = child;
  const expires = isGoodTillDate(child, settings);
  const body = {
    ...identityOf(child, settings),
    ClOrdID: child.id,
    HandlInst: AUTOMATED,
    ExecInst: child.postOnly ? PARTICIPATE_DO_NOT_INITIATE : undefined,
    OrderQtyData: { OrderQty: child.quantity },
    OrdType: LIMIT,
    Price: child.price,
    TimeInForce: TIME_IN_FORCE[timeInForce !== 'gtc' ? timeInForce : expires ? 'goodTillDate' : 'day'],
  };
  return { type: MsgType.newOrder, body, expiresInMs: expires ? (expiresAt! - time) / MILLISECOND : undefined };
}

/** Each request needs a ClOrdID of its own. No child's id has a dot. */
export function cancelRequest(child: ChildOrder, settings: FixVenue, number: number): Request {
  const ids = { OrigClOrdID: child.id, ClOrdID: `${child.id}.${number}` };
  const body = { ...identityOf(child, settings), ...ids, OrderQtyData: { OrderQty: child.quantity } };
  return { type: MsgType.cancelRequest, body };
}

export function statusRequest(child: ChildOrder, settings: FixVenue): Request {
  return { type: MsgType.statusRequest, body: { ...identityOf(child, settings), ClOrdID: child.id } };
}

export function childIdIn({ ClOrdID, OrigClOrdID, BusinessRejectRefID }: Fields): string {
  return (ClOrdID ?? OrigClOrdID ?? BusinessRejectRefID ?? '').split('.')[0]!;
}
