const UNPRINTABLE = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

/** Spells out the characters that would move a terminal's cursor, change its state or reorder a line. */
export function terminalText(text: string): string {
  return text.replace(UNPRINTABLE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** JSON that is safe to show on a terminal too: what JSON leaves raw is written as its escape. */
export function terminalJson(value: unknown): string {
  return JSON.stringify(value, null, 2).split('\n').map(terminalText).join('\n');
}
