/** The FIX 4.4 message types in use. */
export const MsgType = {
  heartbeat: '0',
  testRequest: '1',
  resendRequest: '2',
  reject: '3',
  sequenceReset: '4',
  logout: '5',
  executionReport: '8',
  cancelReject: '9',
  logon: 'A',
  newOrder: 'D',
  cancelRequest: 'F',
  statusRequest: 'H',
  businessReject: 'j',
} as const;

/** All that is read of a message, and so all that the journal gets. No credential is among these. */
export const READ_FIELDS = [
  ...(['PossDupFlag', 'Text', 'TestReqID', 'BeginSeqNo', 'NewSeqNo', 'GapFillFlag', 'ResetSeqNumFlag'] as const),
  ...(['RefSeqNum', 'RefMsgType', 'BusinessRejectRefID', 'ClOrdID', 'OrigClOrdID', 'OrdStatus'] as const),
  ...(['ExecID', 'ExecRefID', 'ExecType', 'LastQty', 'LastPx', 'CumQty', 'AvgPx', 'LastLiquidityInd'] as const),
  ...(['Commission', 'CommType', 'OrdRejReason', 'CxlRejReason'] as const),
];
export type Fields = { readonly [Name in (typeof READ_FIELDS)[number]]?: string };

export interface Inbound {
  readonly type: string;
  readonly sequence: number;
  readonly fields: Fields;
}

/** Fields and components by their names in the FIX dictionary. */
export interface Body {
  readonly [name: string]: string | number | Body | undefined;
}

export interface Outbound {
  readonly type: string;
  readonly sequence: number;
  readonly body: Body;
  /** Set on a gap fill, which stands in for earlier messages. */
  readonly possibleDuplicate?: true;
  /** Gives ExpireTime from the time of sending, since under replay an actor's time is not the broker's. */
  readonly expiresInMs?: number;
}

export type Request = Pick<Outbound, 'type' | 'body' | 'expiresInMs'>;

/** From the connection to the broker's actor. */
export type LinkMessage =
  /** `link` tells this socket from earlier ones. */
  | { readonly type: 'connected'; readonly link: number; readonly wallTime: number }
  | { readonly type: 'received'; readonly message: Inbound }
  /** We have sent nothing for a heartbeat interval. */
  | { readonly type: 'idle' }
  /** The broker has sent nothing for longer than that. */
  | { readonly type: 'silent' }
  /** The shard is being handed over. */
  | { readonly type: 'leaving' }
  | { readonly type: 'disconnected'; readonly reason: string };

/** What one step asks of the connection, which does it once the step is stored. */
export interface Output {
  readonly link: number;
  readonly messages: readonly Outbound[];
  /** Close the socket after the messages, for this reason. */
  readonly hangUp?: string;
  /** True once both sides agree on the sequence numbers. */
  readonly isReady: boolean;
}

/** For an `Output` that is meant for whichever socket is open. */
export const ANY_LINK = 0;
