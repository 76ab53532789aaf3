export type Conversion = (raw: Float64Array) => Float64Array;

export const UNCHANGED: Conversion = (raw) => raw;

const each =
  (convert: (value: number) => number): Conversion =>
  (raw) =>
    raw.map(convert);

const softmax: Conversion = (raw) => {
  const highest = Math.max(...raw);
  const weights = raw.map((value) => Math.exp(value - highest));
  const total = weights.reduce((sum, weight) => sum + weight);
  return weights.map((weight) => weight / total);
};

/** From the words of a model's `objective` line: what turns the trees' sums into its prediction. */
export function conversionOf([objective = 'custom', ...options]: readonly string[]): Conversion {
  const slope = Number(options.find((option) => option.startsWith('sigmoid:'))?.split(':')[1] ?? 1);
  switch (objective) {
    case 'regression':
    case 'regression_l1':
    case 'huber':
    case 'fair':
    case 'quantile':
    case 'mape':
      return options.includes('sqrt') ? each((value) => value * Math.abs(value)) : UNCHANGED;
    case 'poisson':
    case 'gamma':
    case 'tweedie':
      return each(Math.exp);
    case 'binary':
    case 'multiclassova':
    case 'cross_entropy':
      return each((value) => 1 / (1 + Math.exp(-slope * value)));
    case 'cross_entropy_lambda':
      return each((value) => Math.log1p(Math.exp(value)));
    case 'multiclass':
      return softmax;
    case 'lambdarank':
    case 'rank_xendcg':
    case 'custom':
      return UNCHANGED;
    default:
      throw new Error(`its objective, ${objective}, is not supported`);
  }
}
