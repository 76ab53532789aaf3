/** "1,000" is a thousand, as the console prints it. "1,5" stays as it is, to be refused. */
export function typedNumber(text: string): string {
  return /^[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(text) ? text.replaceAll(',', '') : text;
}

/** A time without a zone is in UTC, and one without a date is on the market's present day. */
export function typedTime(text: string, today: string): string {
  const [, date = today, hour, minute, second = ':00'] =
    /^(?:(\d{4}-\d\d-\d\d)[ T])?(\d\d?)(:\d\d)(:\d\d(?:\.\d+)?)?$/.exec(text) ?? [];
  return hour === undefined ? text : `${date}T${hour.padStart(2, '0')}${minute}${second}Z`;
}

/** An emptied field removes its limit. */
export function limitChanges(changed: Readonly<Record<string, string>>): Record<string, string | null> {
  return Object.fromEntries(Object.entries(changed).map(([name, text]) => [name, typedNumber(text) || null]));
}
