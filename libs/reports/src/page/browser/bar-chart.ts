import { figureText } from '../figures';
import type { BarChart } from '../model';
import { card, element } from './element';

export function drawBarChart({ title, figure, costs, bars }: BarChart): HTMLElement {
  const values = bars.flatMap(({ value, spread = [] }) => [value ?? 0, ...spread]);
  const least = Math.min(0, ...values);
  const span = Math.max(0, ...values) - least || 1;
  const mark = (className: string, from: number, to: number): HTMLElement => {
    const drawn = element('i', { className });
    drawn.style.left = `${(100 * (Math.min(from, to) - least)) / span}%`;
    drawn.style.width = `${(100 * Math.abs(to - from)) / span}%`;
    return drawn;
  };
  const cells = bars.flatMap(({ name, value, spread }) => {
    const tone = costs ? ((value ?? 0) > 0 ? 'bad' : 'good') : 'accent';
    const marks = [mark(`bar ${tone}`, 0, value ?? 0), mark('zero', 0, 0)];
    if (spread) marks.push(mark('whisker', ...spread));
    return [
      element('span', { className: 'name', title: name }, name),
      element('span', { className: 'track' }, ...marks),
      element('span', { className: 'figure' }, figureText(value, figure)),
    ];
  });
  return card(title, [], element('div', { className: 'bars' }, ...cells));
}
