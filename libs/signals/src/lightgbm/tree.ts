import type { Section } from './section';

// The bits of a node's decision type.
const CATEGORICAL = 1;
const DEFAULT_LEFT = 2;
const MISSING_MASK = 12;
const ZERO_IS_MISSING = 4;
const NAN_IS_MISSING = 8;

/** LightGBM takes anything this small for zero. */
const ZERO_THRESHOLD = Math.fround(1e-35);

const NONE = new Int32Array(0);

interface LinearLeaves {
  readonly constants: Float64Array;
  /** Where each leaf's terms start, and where the last one's end. */
  readonly bounds: readonly number[];
  readonly features: Int32Array;
  readonly coefficients: Float64Array;
}

export class Tree {
  private readonly leafValues: Float64Array;
  private readonly features: Int32Array;
  private readonly thresholds: Float64Array;
  private readonly decisions: Int32Array;
  /** A node, or the bitwise complement of a leaf. */
  private readonly left: Int32Array;
  private readonly right: Int32Array;
  private readonly categoryBounds: Int32Array;
  private readonly categoryBits: Int32Array;
  private readonly linear: LinearLeaves | undefined;

  constructor(section: Section, featureCount: number) {
    const leaves = section.count('num_leaves', 1);
    const nodes = leaves - 1;
    const categorySets = section.count('num_cat');
    const isFeature = (value: number): boolean => value >= 0 && value < featureCount;
    // Children come after their parent, so no damaged file can send a prediction round in a circle.
    const isChild = (child: number, node: number): boolean =>
      child < 0 ? ~child < leaves : child > node && child < nodes;
    this.leafValues = section.numbers('leaf_value', leaves);
    this.features = section.integers('split_feature', nodes, isFeature);
    this.thresholds = section.numbers('threshold', nodes);
    this.decisions = section.integers('decision_type', nodes);
    this.left = section.integers('left_child', nodes, isChild);
    this.right = section.integers('right_child', nodes, isChild);
    this.categoryBounds = categorySets > 0 ? section.integers('cat_boundaries', categorySets + 1) : NONE;
    this.categoryBits = section.integers('cat_threshold', this.categoryBounds.at(-1) ?? 0);
    if (section.words('is_linear')[0] !== '1') return;
    const bounds = [0];
    for (const count of section.integers('num_features', leaves)) bounds.push(bounds.at(-1)! + count);
    this.linear = {
      constants: section.numbers('leaf_const', leaves),
      bounds,
      features: section.integers('leaf_features', bounds.at(-1)!, isFeature),
      coefficients: section.numbers('leaf_coeff', bounds.at(-1)!),
    };
  }

  predict(values: Float64Array): number {
    let node = this.features.length > 0 ? 0 : ~0;
    while (node >= 0) node = this.goesLeft(node, values[this.features[node]!]!) ? this.left[node]! : this.right[node]!;
    const fitted = this.linear ? linearValue(this.linear, ~node, values) : NaN;
    return Number.isNaN(fitted) ? this.leafValues[~node]! : fitted;
  }

  private goesLeft(node: number, value: number): boolean {
    const decision = this.decisions[node]!;
    const threshold = this.thresholds[node]!;
    if (decision & CATEGORICAL) return this.hasCategory(threshold, Math.trunc(value));
    if (Math.abs(value) > ZERO_THRESHOLD) return value <= threshold;
    const missing = decision & MISSING_MASK;
    const isMissing = missing === ZERO_IS_MISSING || (missing === NAN_IS_MISSING && Number.isNaN(value));
    return isMissing ? (decision & DEFAULT_LEFT) !== 0 : 0 <= threshold;
  }

  private hasCategory(set: number, category: number): boolean {
    const word = this.categoryBounds[set]! + Math.floor(category / 32);
    return category >= 0 && word < this.categoryBounds[set + 1]! && ((this.categoryBits[word]! >>> category) & 1) === 1;
  }
}

/** NaN where a feature of the leaf is missing. */
function linearValue(
  { constants, bounds, features, coefficients }: LinearLeaves,
  leaf: number,
  values: Float64Array,
): number {
  let total = constants[leaf]!;
  for (let term = bounds[leaf]!; term < bounds[leaf + 1]!; term++)
    total += coefficients[term]! * values[features[term]!]!;
  return total;
}
