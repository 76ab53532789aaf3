import type { Problem, Reply } from '@tranche/contracts';
import { useState, type ReactNode } from 'react';
import { Dialog } from './dialog';
import { causeOf, Field } from './field';

export interface FormField {
  readonly name: string;
  readonly label: string;
  readonly initial?: string;
  readonly placeholder?: string;
  readonly suggestions?: readonly string[];
  readonly isWide?: boolean;
}

interface FormProps {
  readonly title: string;
  readonly action: string;
  readonly tone?: string;
  readonly children?: ReactNode;
  readonly fields?: readonly FormField[];
  /** Gets only the fields that were changed, so that it does not undo what someone else did meanwhile. */
  readonly send: (changed: Readonly<Record<string, string>>) => Promise<Reply<object>>;
}

/** A confirmation, or a small form. A refusal shows at the field that it names. */
export function FormDialog({ fields = [], send, children, ...rest }: FormProps): ReactNode {
  const [typed, setTyped] = useState<Record<string, string>>({});
  const [problem, setProblem] = useState<Problem>();
  const faulty = fields.find(({ name }) => problem?.field?.split('.').at(-1) === name);

  async function confirm(): Promise<boolean> {
    const changed = fields.flatMap(({ name, initial = '' }) => {
      const text = typed[name]?.trim() ?? initial;
      return text === initial ? [] : [[name, text] as const];
    });
    const reply = await send(Object.fromEntries(changed));
    setProblem(reply.ok ? undefined : reply.error);
    return reply.ok;
  }

  return (
    <Dialog {...rest} onConfirm={confirm} problem={faulty ? undefined : problem}>
      {children}
      <div className="fields">
        {fields.map(({ name, initial = '', isWide, ...field }) => (
          <div key={name} className={isWide ? 'wide' : undefined}>
            <Field
              {...field}
              value={typed[name] ?? initial}
              onChange={(text) => setTyped({ ...typed, [name]: text })}
              error={faulty?.name === name ? causeOf(problem!) : undefined}
            />
          </div>
        ))}
      </div>
    </Dialog>
  );
}
