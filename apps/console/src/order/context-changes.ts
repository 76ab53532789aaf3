import { isoOf, preciseClock } from '../data/figures';

export interface ContextLine {
  readonly path: string;
  readonly before?: string;
  readonly after?: string;
}

/** Times are stored as microseconds, under names like these. */
const TIME_NAME = /(^|\.)(at|\w+At|\w+Since)$/;
const EARLIEST_TIME = 1e13;

/** Children are listed by id, so that one that closes does not show as a change to all the others. */
function leavesOf(value: unknown, path = '', leaves = new Map<string, string>()): Map<string, string> {
  if (typeof value === 'object' && value !== null) {
    for (const [name, inner] of Object.entries(value)) {
      const key = path === 'children' ? (inner as { id: string }).id.replace(/.*_/, '#') : name;
      leavesOf(inner, path ? `${path}.${key}` : key, leaves);
    }
  } else if (value !== undefined) {
    const isTime =
      typeof value === 'number' && value > EARLIEST_TIME && (TIME_NAME.test(path) || path.startsWith('pace.'));
    leaves.set(path, isTime ? preciseClock(isoOf(value / 1e6)) : String(value));
  }
  return leaves;
}

/** Every field of either context. */
export function contextLines(before: unknown, after: unknown): ContextLine[] {
  const [was, is] = [leavesOf(before), leavesOf(after)];
  // A child that has closed is one line, not one for each of its fields.
  for (const path of [...was.keys()]) {
    const child = /^children\.#\d+/.exec(path)?.[0];
    if (!child || is.has(`${child}.id`)) continue;
    was.delete(path);
    was.set(child, 'working');
  }
  return [...new Set([...is.keys(), ...was.keys()])].map((path) => ({
    path,
    before: was.get(path),
    after: is.get(path),
  }));
}
