import type { Problem } from '@tranche/contracts';
import { useId, type ReactNode } from 'react';

interface FieldProps {
  readonly label: string;
  readonly value: string;
  readonly onChange: (value: string) => void;
  /** Makes it a list to choose from: each value with its name. */
  readonly choices?: readonly (readonly [value: string, name: string])[];
  readonly suggestions?: readonly string[];
  readonly placeholder?: string;
  readonly error?: string;
  readonly isRequired?: boolean;
  readonly type?: 'password';
}

export function Field({
  label,
  value,
  onChange,
  choices,
  suggestions,
  error,
  isRequired,
  ...input
}: FieldProps): ReactNode {
  const id = useId();
  const shared = {
    id,
    value,
    required: isRequired,
    'aria-invalid': error !== undefined,
    'aria-describedby': `${id}-error`,
    onChange: ({ target }: { target: { value: string } }) => onChange(target.value),
  };
  const options = (choices ?? suggestions?.map((it) => [it, undefined] as const))?.map(([choice, name]) => (
    <option key={choice} value={choice}>
      {name}
    </option>
  ));
  return (
    <div className="field">
      <label htmlFor={id} className={isRequired ? 'required' : undefined}>
        {label}
      </label>
      {choices ? (
        <select {...shared}>{options}</select>
      ) : (
        <input {...shared} {...input} list={suggestions && `${id}-list`} autoComplete="off" spellCheck={false} />
      )}
      {suggestions && <datalist id={`${id}-list`}>{options}</datalist>}
      <small id={`${id}-error`}>{error}</small>
    </div>
  );
}

/** A refusal's message begins with its field, which is needless under that field. */
export const causeOf = ({ field, message }: Problem): string => message.replace(`${field}: `, '');
