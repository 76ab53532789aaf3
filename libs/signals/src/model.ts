export interface Model {
  /** Absent where the file does not name its inputs. */
  readonly featureNames?: readonly string[];
  /** Absent where the file leaves it open. */
  readonly featureCount?: number;
  /** Whether NaN may stand for a missing feature. */
  readonly takesMissing: boolean;
  predict(features: Float64Array): ArrayLike<number>;
}
