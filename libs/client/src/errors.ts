import type { ErrorCode, Problem } from '@tranche/contracts';
import { InputError } from '@tranche/contracts/wire';

/** No server could be reached, or none took the login. */
export class ConnectError extends InputError {}

/** Nothing was done. */
export class RefusedError extends Error {
  override readonly name = 'RefusedError';
  readonly code: ErrorCode;
  /** The part of the request that is at fault, such as `algo.slices`. */
  readonly field: string | undefined;

  constructor({ code, message, field }: Problem) {
    super(message);
    this.code = code;
    this.field = field;
  }

  /** True when the request is sound and the system could not take it. */
  get isTemporary(): boolean {
    return this.code === 'unavailable' || this.code === 'overloaded';
  }
}

/** The command may have been carried out, or may yet be. Sending it again with this `requestId` is safe. */
export class OutcomeUnknownError extends Error {
  override readonly name = 'OutcomeUnknownError';

  constructor(
    operation: string,
    readonly requestId: string,
    cause: string,
  ) {
    super(
      `the outcome of ${operation} is unknown (${cause}): it may have been carried out. ` +
        `Sending it again with the request id ${requestId} is safe`,
    );
  }
}
