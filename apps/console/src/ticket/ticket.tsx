import type { InstrumentRef, Problem } from '@tranche/contracts';
import type { Books, Plan } from '@tranche/node/console-protocol';
import type { JsonSchema } from '@tranche/orders';
import { useState, type ReactNode } from 'react';
import { change } from '../blotter/view';
import { randomId, useSession } from '../data/api';
import { figure, inWords, price } from '../data/figures';
import { marketDay, orders } from '../data/stream';
import { command, useLastAnswer, useRead } from '../data/use-read';
import { Dialog, dialog } from '../ui/dialog';
import { causeOf, Field } from '../ui/field';
import { notify } from '../ui/notices';
import { Facts } from '../ui/parts';
import { algorithmsOf, fieldsOf, requestOf, type TicketField, type Values } from './fields';
import { Preview } from './preview';

const QUOTE_MS = 500;
/** Only the layout: a field that is not named here still shows, under More. */
const SECTIONS = {
  Order: ['symbol', 'venue', 'side', 'quantity', 'notional', 'limitPrice'],
  Window: ['durationSeconds', 'startTime', 'endTime'],
};
const ALGORITHM = 'algo.type';
const NAMES = new Map([
  ['true', 'Yes'],
  ['false', 'No'],
]);
const nameOf = (choice: string): string => NAMES.get(choice) ?? inWords(choice);

function fieldsFor(ticket: JsonSchema, algorithm: string): TicketField[] {
  const algorithms = algorithmsOf(ticket);
  return [
    ...fieldsOf(ticket),
    {
      path: ALGORITHM,
      label: 'Algorithm',
      kind: 'text',
      choices: algorithms.map(({ title }) => title!),
      isRequired: true,
    },
    ...fieldsOf(
      algorithms.find(({ title }) => title === algorithm)!,
      'algo.',
    ),
  ];
}

function sectionsOf(fields: readonly TicketField[]): [string, TicketField[]][] {
  const named = Object.entries(SECTIONS).map(([title, paths]): [string, TicketField[]] => [
    title,
    paths.flatMap((path) => fields.filter((it) => it.path === path)),
  ]);
  const rest = fields.filter(({ path }) => !Object.values(SECTIONS).flat().includes(path));
  const isAlgorithm = ({ path }: TicketField): boolean => path.startsWith('algo.');
  return [...named, ['Algorithm', rest.filter(isAlgorithm)], ['More', rest.filter((field) => !isAlgorithm(field))]];
}

/** A symbol that only one venue lists needs no more typing, in whatever letter case it came. */
function completed(values: Values, path: string, instruments: readonly InstrumentRef[]): Values {
  const listed = instruments.filter(({ symbol }) => symbol.toLowerCase() === values[path]!.trim().toLowerCase());
  if (!path.endsWith('symbol') || listed.length !== 1) return values;
  return { ...values, [path]: listed[0]!.symbol, [path.replace(/symbol$/, 'venue')]: listed[0]!.venue };
}

function suggestionsFor(path: string, instruments: readonly InstrumentRef[]): string[] | undefined {
  const name = path.split('.').at(-1);
  if (name === 'symbol' || name === 'venue') return [...new Set(instruments.map((it) => it[name]))];
  return path === 'portfolio' ? [...new Set(orders.value.map(({ portfolio }) => portfolio))] : undefined;
}

function Quote({ values: { venue, symbol } }: { values: Values }): ReactNode {
  const book = useRead<Books>('console.books', venue && symbol ? { instruments: [{ venue, symbol }] } : null, QUOTE_MS)
    .data?.books[0];
  const best = (side: 'bids' | 'asks'): string =>
    book?.[side][0] ? `${price(book[side][0][0], book)} × ${figure(book[side][0][1])}` : figure(null);
  return (
    <Facts
      as="stats"
      facts={[
        ['Bid', best('bids')],
        ['Ask', best('asks')],
      ]}
    />
  );
}

function Ticket(): ReactNode {
  const { ticket, instruments } = useSession();
  // The id is made once, so that sending the ticket again after a lost answer cannot make a second order.
  const [values, setValues] = useState<Values>(() => ({
    id: `c-${randomId(4)}`,
    [ALGORITHM]: algorithmsOf(ticket!)[0]!.title!,
  }));
  const [sent, setSent] = useState<{ values: Values; requestId: string; problem: Problem }>();
  const fields = fieldsFor(ticket!, values[ALGORITHM]!);
  const request = requestOf(fields, values, marketDay());
  const preview = useLastAnswer(useRead<Plan>('console.preview', request));
  const refused = sent?.values === values ? sent.problem : undefined;
  const problem = refused ?? preview.problem;
  const faulty = fields.find(({ path }) => `${path}.`.startsWith(`${problem?.field}.`));

  function errorAt({ path, isRequired }: TicketField): string | undefined {
    if (sent && isRequired && !values[path]) return 'is required';
    return faulty?.path === path && (sent || values[path]) ? causeOf(problem!) : undefined;
  }

  async function submit(): Promise<boolean> {
    const requestId = refused?.code === 'unavailable' ? sent!.requestId : randomId();
    const reply = await command<{ warnings?: string[] }>('order.submit', { ...request, requestId });
    if (!reply.ok) setSent({ values, requestId, problem: reply.error });
    else {
      notify(`Submitted ${values['id']}`);
      for (const warning of reply.warnings ?? []) notify(`${values['id']}: ${warning}`, 'warn');
      change({ cursor: values['id'] });
    }
    return reply.ok;
  }

  return (
    <Dialog
      title="New order"
      className="ticket"
      action="Submit"
      onConfirm={submit}
      problem={faulty ? undefined : refused}
    >
      <div>
        {sectionsOf(fields).map(([title, members]) => (
          <fieldset key={title} className="fields">
            <legend>{title}</legend>
            {members.map((field) => (
              <Field
                key={field.path}
                label={field.label}
                isRequired={field.isRequired}
                value={values[field.path] ?? ''}
                onChange={(text) => setValues(completed({ ...values, [field.path]: text }, field.path, instruments))}
                choices={choicesOf(field)}
                suggestions={suggestionsFor(field.path, instruments)}
                placeholder={field.kind === 'time' ? 'hh:mm' : field.fallback}
                error={errorAt(field)}
              />
            ))}
          </fieldset>
        ))}
      </div>
      <aside>
        <Quote values={values} />
        <Preview plan={preview.data} />
      </aside>
    </Dialog>
  );
}

function choicesOf({ path, choices, fallback }: TicketField): (readonly [string, string])[] | undefined {
  if (path === ALGORITHM) return choices!.map((choice) => [choice, choice]);
  const others = choices?.filter((choice) => choice !== fallback).map((choice) => [choice, nameOf(choice)] as const);
  return others && [['', nameOf(fallback ?? '')], ...others];
}

export const openTicket = (): void => dialog.set(<Ticket />);
