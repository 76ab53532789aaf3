const MOST_KEPT = 512;

/** The latest answers of a pure function. A full table is emptied, which is cheaper than tracking each entry's use. */
export class Recent<Key, Value> {
  private readonly answers = new Map<Key, Value>();

  constructor(private readonly compute: (key: Key) => Value) {}

  get(key: Key): Value {
    return this.answers.get(key) ?? this.set(key, this.compute(key));
  }

  set(key: Key, value: Value): Value {
    if (this.answers.size === MOST_KEPT) this.answers.clear();
    this.answers.set(key, value);
    return value;
  }
}
