import type { Problem } from '@tranche/contracts';
import { useEffect, useId, useRef, useState, type ReactNode } from 'react';
import { Signal } from '../data/signal';
import { Button } from './parts';

export const dialog = new Signal<ReactNode>(null);
export const closeDialog = (): void => dialog.set(null);

interface DialogProps {
  readonly title: string;
  readonly className?: string;
  readonly children?: ReactNode;
  /** The words on the button that confirms. Without them, the dialog only informs. */
  readonly action?: string;
  readonly tone?: string;
  /** Gives true if the dialog may close. */
  readonly onConfirm?: () => Promise<boolean>;
  readonly problem?: Problem;
}

export function Dialog({
  title,
  className,
  children,
  action,
  tone = 'primary',
  onConfirm,
  problem,
}: DialogProps): ReactNode {
  const element = useRef<HTMLDialogElement>(null);
  const [isBusy, setBusy] = useState(false);
  useEffect(() => {
    element.current!.showModal();
    element.current!.querySelector<HTMLElement>('input, select, footer button:last-child')?.focus();
  }, []);
  const close = (): void => element.current?.close();

  async function confirm(): Promise<void> {
    if (isBusy) return;
    setBusy(true);
    if (await onConfirm?.()) close();
    setBusy(false);
    requestAnimationFrame(() => element.current?.querySelector<HTMLElement>('[aria-invalid=true]')?.focus());
  }

  return (
    <dialog ref={element} className={className} aria-label={title} onClose={closeDialog}>
      <form
        noValidate
        onSubmit={(event) => {
          event.preventDefault();
          void confirm();
        }}
      >
        <h2>{title}</h2>
        <div className="body">{children}</div>
        <footer>
          <p role="alert" className="bad">
            {problem?.message}
          </p>
          <Button onClick={close} shortcut="Esc">
            {action ? 'Cancel' : 'Close'}
          </Button>
          {action && (
            <Button type="submit" className={tone} aria-busy={isBusy} shortcut="↵">
              {action}
            </Button>
          )}
        </footer>
      </form>
    </dialog>
  );
}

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
