/** A fault that the user can cure. Its message names the place and the cure, and is shown without a stack trace. */
export class InputError extends Error {
  override readonly name = 'InputError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
