import { userInfo } from 'node:os';
import { connect, ConnectError, OutcomeUnknownError, RefusedError, type Client } from '@tranche/client';
import type { ErrorCode } from '@tranche/contracts';
import { InputError } from '@tranche/contracts/wire';
import { exitWhenReaderLeaves, note } from '@tranche/reports/stdout';
import { terminalJson } from '@tranche/reports/text';

export const EXIT = { refused: 1, badInput: 2, unavailable: 3, outcomeUnknown: 4 } as const;

const EXIT_BY_CODE: Record<ErrorCode, number> = {
  invalid_request: EXIT.badInput,
  unknown_instrument: EXIT.badInput,
  duplicate_id: EXIT.badInput,
  not_found: EXIT.badInput,
  invalid_state: EXIT.refused,
  risk_limit: EXIT.refused,
  overloaded: EXIT.unavailable,
  unavailable: EXIT.unavailable,
};

export interface RemoteFlags {
  readonly servers?: string;
  readonly timeout?: number;
  readonly json?: boolean;
}

export interface ChangeFlags extends RemoteFlags {
  readonly operator?: string;
  readonly requestId?: string;
}

export function signature({ operator = userName(), requestId }: ChangeFlags): Omit<ChangeFlags, keyof RemoteFlags> {
  return { operator, requestId };
}

function userName(): string | undefined {
  try {
    return userInfo().username;
  } catch {
    // A container may run under a user id that has no name.
    return undefined;
  }
}

/** Prints `value` as JSON, or else as the text that `describe` has already made safe for a terminal. */
export function print<Value>({ json }: RemoteFlags, value: Value, describe: (value: Value) => string): void {
  console.log(json ? terminalJson(value) : describe(value));
}

/** Runs `work` with a client, and turns each way of failing into a message and an exit code. */
export async function withClient(flags: RemoteFlags, work: (client: Client) => Promise<void>): Promise<void> {
  let client: Client | undefined;
  exitWhenReaderLeaves();
  try {
    client = await connect({ servers: flags.servers, timeoutSeconds: flags.timeout });
    await work(client);
  } catch (error) {
    const [exitCode, message] = explain(error);
    process.exitCode = exitCode;
    note(`error: ${message}`);
  } finally {
    await client?.close();
  }
}

function explain(error: unknown): [exitCode: number, message: string] {
  if (error instanceof RefusedError) return [EXIT_BY_CODE[error.code], `${error.message} (${error.code})`];
  if (error instanceof OutcomeUnknownError) return [EXIT.outcomeUnknown, `${error.message}: add --request-id`];
  if (error instanceof ConnectError)
    return [
      EXIT.unavailable,
      `${error.message}. Check that "tranche up" runs, or check --servers, NATS_URL and your login`,
    ];
  if (error instanceof InputError) return [EXIT.badInput, error.message];
  throw error;
}
