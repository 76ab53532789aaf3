import { useRef } from 'react';
import type { Column } from './table';

const [DIGIT_WIDTH, MARK_WIDTH, PADDING] = [8.2, 3.6, 12];

function widthOf(text: string): number {
  const marks = text.replace(/[^.,: ]/g, '').length;
  return Math.ceil(PADDING + MARK_WIDTH * marks + DIGIT_WIDTH * (text.length - marks));
}

/** A figure that is cut short misleads, so its column widens for it. It never narrows again, which would be restless. */
export function useColumnWidths<Row>(columns: readonly Column<Row>[], shown: readonly Row[]): number[] {
  const widest = useRef(new Map<string, number>()).current;
  return columns.map(({ title, width, isFigure, cell, textOf = cell }) => {
    if (!isFigure) return width;
    const needs = shown.map(textOf).map((text) => (typeof text === 'string' ? widthOf(text) : 0));
    widest.set(title, Math.max(widest.get(title) ?? width, ...needs));
    return widest.get(title)!;
  });
}
