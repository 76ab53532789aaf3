/// <reference lib="dom" />

/** Strings become text nodes, so no text is ever read as markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const created = Object.assign(document.createElement(tag), properties);
  created.append(...children);
  return created;
}

export function card(title: string, tools: readonly Node[], ...content: Node[]): HTMLElement {
  const head = element('header', {}, element('h3', {}, title), ...tools);
  return element('section', { className: 'card' }, head, ...content);
}
