// jspurefix loads all of mathjs to print a fraction, and we hand it text alone. Loading it would stall a take-over.
export function format(): never {
  throw new Error('a number with a fraction must be given to the FIX encoder as text');
}
