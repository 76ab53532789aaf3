import type { Problem } from '@tranche/contracts';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { Signal } from '../data/signal';
import { Button } from './parts';

export const dialog = new Signal<ReactNode>(null);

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
    <dialog ref={element} className={className} aria-label={title} onClose={() => dialog.set(null)}>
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
