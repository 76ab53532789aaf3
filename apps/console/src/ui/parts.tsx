import type { Problem, Side } from '@tranche/contracts';
import type { ComponentProps, ReactNode } from 'react';
import { inWords, money, percent, type Figure } from '../data/figures';

interface PanelProps {
  readonly title: string;
  readonly tools?: ReactNode;
  readonly problem?: Problem;
  readonly className?: string;
  readonly children: ReactNode;
}

export function Panel({ title, tools, problem, className = '', children }: PanelProps): ReactNode {
  return (
    <section className={`panel ${className}`} aria-label={title}>
      <header>
        <h2>{title}</h2>
        {problem && (
          <span className="badge warn" title={problem.message}>
            Not up to date
          </span>
        )}
        <div className="tools">{tools}</div>
      </header>
      {children}
    </section>
  );
}

export function Empty({ title, children }: { title: string; children?: ReactNode }): ReactNode {
  return (
    <div className="empty">
      <strong>{title}</strong>
      {children && <p>{children}</p>}
    </div>
  );
}

export function Button({ shortcut, children, ...rest }: ComponentProps<'button'> & { shortcut?: string }): ReactNode {
  return (
    <button type="button" aria-keyshortcuts={shortcut} {...rest}>
      {children}
      {shortcut && <kbd aria-hidden>{shortcut}</kbd>}
    </button>
  );
}

interface ChoiceProps<Value> {
  readonly label: string;
  readonly options: readonly Value[];
  readonly value: Value;
  readonly onChange: (value: Value) => void;
  readonly count?: (value: Value) => string;
}

export function Tabs<Value extends string>({ label, options, value, onChange, count }: ChoiceProps<Value>): ReactNode {
  return (
    <div className="tabs" role="group" aria-label={label}>
      {options.map((option) => (
        <button key={option} type="button" aria-pressed={option === value} onClick={() => onChange(option)}>
          {option}
          {count && <span className="count">{count(option)}</span>}
        </button>
      ))}
    </div>
  );
}

/** With `all`, the empty value is a choice too, under that name. */
export function Select({ label, options, value, onChange, all }: ChoiceProps<string> & { all?: string }): ReactNode {
  return (
    <select aria-label={label} value={value} onChange={({ target }) => onChange(target.value)}>
      {all && <option value="">{all}</option>}
      {options.map((option) => (
        <option key={option} value={option}>
          {option}
        </option>
      ))}
    </select>
  );
}

export type Fact = readonly [name: string, value: ReactNode];

/** `stats` is a strip of large figures, `facts` a list. */
export function Facts({ facts, as = 'facts' }: { facts: readonly Fact[]; as?: 'facts' | 'stats' }): ReactNode {
  return (
    <dl className={as}>
      {facts.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export const StateBadge = ({ state }: { state: string }): ReactNode => (
  <span className={`badge ${state}`}>{state}</span>
);

export const SideText = ({ side }: { side: Side }): ReactNode => <span className={side}>{inWords(side)}</span>;

export function Profit({ value }: { value: Figure }): ReactNode {
  return <span className={Number(value) < 0 ? 'bad' : Number(value) > 0 ? 'good' : 'faint'}>{money(value)}</span>;
}

export function Meter({ share, tone = '' }: { share: number; tone?: string }): ReactNode {
  return (
    <span className={`meter ${tone}`}>
      <span className="track">
        <span style={{ width: `${100 * Math.min(1, Math.max(0, share))}%` }} />
      </span>
      {/* An order that is all but filled must not read as 100%. */}
      <span>{percent(Math.floor(100 * share + 1e-9) / 100, 0)}</span>
    </span>
  );
}
