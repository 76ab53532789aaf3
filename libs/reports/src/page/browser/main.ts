import type { Page } from '../model';
import { drawBlocks } from './blocks';
import { element } from './element';

const page = JSON.parse(document.getElementById('page')!.textContent) as Page;

document.title = page.title;
document.body.append(
  element(
    'main',
    {},
    element('header', {}, element('h1', {}, page.title), element('p', {}, page.subtitle)),
    ...drawBlocks(page.blocks, page),
  ),
);
