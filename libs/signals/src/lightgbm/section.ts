/** One block of `key=value` lines in a model file. */
export class Section {
  private readonly fields = new Map<string, string>();

  constructor(
    private readonly name: string,
    text: string,
  ) {
    for (const line of text.split('\n')) {
      const [, key, value] = /^([^=]*)=?(.*)$/s.exec(line.trim())!;
      this.fields.set(key!, value!);
    }
  }

  has(key: string): boolean {
    return this.fields.has(key);
  }

  words(key: string): string[] {
    return this.fields.get(key)?.match(/\S+/g) ?? [];
  }

  numbers(key: string, count: number): Float64Array {
    const values = Float64Array.from(this.words(key), (word) => Number(word.replace('inf', 'Infinity')));
    if (values.length !== count || values.some(Number.isNaN)) this.refuse(key);
    return values;
  }

  /** Whole numbers, each of which passes `isValid`. */
  integers(key: string, count: number, isValid = (value: number, _index: number): boolean => value >= 0): Int32Array {
    const values = this.numbers(key, count);
    if (!values.every((value, index) => Number.isInteger(value) && isValid(value, index))) this.refuse(key);
    return Int32Array.from(values);
  }

  count(key: string, least = 0): number {
    return this.integers(key, 1, (value) => value >= least && value < 2 ** 31)[0]!;
  }

  private refuse(key: string): never {
    throw new Error(`${key} in ${this.name} is missing or damaged; save the model again`);
  }
}
