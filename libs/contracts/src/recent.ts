const MOST_KEPT = 512;

/** The latest answers of a pure function. A full table is dropped, which is cheaper than tracking each entry's use. */
export class Recent<Key, Value> {
  private answers = new Map<Key, Value>();

  constructor(private readonly compute: (key: Key) => Value) {}

  get(key: Key): Value {
    return this.answers.get(key) ?? this.set(key, this.compute(key));
  }

  set(key: Key, value: Value): Value {
    // `clear` would chain each table to the next, and so keep them all until a full collection.
    if (this.answers.size === MOST_KEPT) this.answers = new Map();
    this.answers.set(key, value);
    return value;
  }
}
