import { useRef, type ReactNode } from 'react';
import { useKeys } from './keys';

interface SearchProps {
  readonly label: string;
  readonly value: string;
  readonly onChange: (value: string) => void;
}

/** `/` comes here, and Enter, Escape or the down arrow go on to the table of its panel. */
export function Search({ label, value, onChange }: SearchProps): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  useKeys({ '/': () => input.current!.select() });
  return (
    <span className="search">
      <input
        ref={input}
        aria-label={label}
        placeholder={label}
        spellCheck={false}
        value={value}
        onChange={({ target }) => onChange(target.value)}
        onKeyDown={(event) => {
          if (!['Enter', 'Escape', 'ArrowDown'].includes(event.key)) return;
          event.preventDefault();
          if (event.key === 'Escape') onChange('');
          input.current!.closest('.panel')!.querySelector<HTMLElement>('.table')!.focus();
        }}
      />
      <kbd aria-hidden>/</kbd>
    </span>
  );
}
