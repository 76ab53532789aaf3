import { cellText } from '../figures';
import type { Block, Figures, Page } from '../model';
import { drawBarChart } from './bar-chart';
import { element } from './element';
import { drawTable } from './table';
import { drawTimeChart } from './time-chart';

export function drawBlocks(blocks: readonly Block[], page: Page): HTMLElement[] {
  return blocks.filter(hasContent).map((block) => drawBlock(block, page));
}

function hasContent(block: Block): boolean {
  if (block.type === 'heading') return true;
  if (block.type === 'row') return block.blocks.some(hasContent);
  if ('items' in block) return block.items.length > 0;
  return ('rows' in block ? block.rows : 'bars' in block ? block.bars : block.series).length > 0;
}

function drawBlock(block: Block, page: Page): HTMLElement {
  const drawAll = (blocks: readonly Block[]): HTMLElement[] => drawBlocks(blocks, page);
  switch (block.type) {
    case 'heading':
      return element('header', {}, element('h2', {}, block.text), element('p', {}, block.detail ?? ''));
    case 'figures':
      return element('dl', { className: 'figures' }, ...block.items.map(drawFigure));
    case 'notes':
      return element('ul', { className: 'notes' }, ...block.items.map((note) => element('li', {}, note)));
    case 'table':
      return drawTable(block, drawAll);
    case 'timeChart':
      return drawTimeChart(block, page);
    case 'barChart':
      return drawBarChart(block);
    case 'row':
      return element('div', { className: 'row' }, ...drawAll(block.blocks));
  }
}

function drawFigure(item: Figures['items'][number]): HTMLElement {
  return element('div', {}, element('dt', {}, item.title), element('dd', {}, cellText(item.value, item)));
}
