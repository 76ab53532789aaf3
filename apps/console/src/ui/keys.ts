import { useEffect, useEffectEvent } from 'react';

export type Keys = Readonly<Record<string, (() => void) | false | undefined>>;

/** A key belongs to the field that is typed in, to an open dialog, or to a focused button that it would press. */
function isTaken({ target, key, ctrlKey, metaKey, altKey, defaultPrevented }: KeyboardEvent): boolean {
  if (ctrlKey || metaKey || altKey || defaultPrevented || document.querySelector('dialog[open]')) return true;
  const element = target as Element;
  return (
    element.matches('input:not([type=checkbox]), select') ||
    (/^(Enter| )$/.test(key) && element.matches('a, button, input'))
  );
}

export function useKeys(keys: Keys): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const action = Object.hasOwn(keys, event.key) && keys[event.key];
    if (!action || isTaken(event)) return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, []);
}

/** How many rows each key moves a table's cursor. */
export const ROW_MOVES = new Map(
  Object.entries({ ArrowDown: 1, j: 1, ArrowUp: -1, k: -1, PageDown: 20, PageUp: -20, End: Infinity, Home: -Infinity }),
);
