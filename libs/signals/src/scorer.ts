import { InputError, messageOf, type ModelFile, type Strategy } from '@tranche/contracts';
import type { Model } from './model';

/** A bar's score; NaN where a model cannot give one. */
export type Scorer = (values: Float64Array) => number;

function featuresOf(given: readonly string[] | undefined, { featureNames, featureCount }: Model): readonly string[] {
  const features = given ?? featureNames;
  if (features === undefined) throw new Error('it does not name its inputs; list their columns under "features"');
  const lacking = featureNames?.filter((name) => !features.includes(name)) ?? [];
  const extra = featureNames ? features.filter((name) => !featureNames.includes(name)) : [];
  if (lacking.length > 0) throw new Error(`it was trained on ${lacking.join(', ')}, which "features" lacks`);
  if (extra.length > 0) throw new Error(`it was not trained on ${extra.join(', ')}; take that out of "features"`);
  if (features.length !== (featureCount ?? features.length))
    throw new Error(`it takes ${featureCount} features, and is given ${features.length}: ${features.join(', ')}`);
  return featureNames ?? features;
}

function scorerOfModel(file: ModelFile, model: Model, features: readonly string[], columns: readonly string[]): Scorer {
  const unknown = features.filter((name) => !columns.includes(name));
  if (unknown.length > 0) throw new Error(`there is no factor ${unknown.join(', ')}; there are ${columns.join(', ')}`);
  const places = features.map((name) => columns.indexOf(name));
  const input = new Float64Array(places.length);
  const { length: outputs } = model.predict(input);
  const output = file.output ?? (outputs === 1 ? 0 : outputs);
  if (output >= outputs) throw new Error(`it gives ${outputs} values; set "output" to one of 0 to ${outputs - 1}`);
  return (values) => {
    for (let index = 0; index < places.length; index++) input[index] = values[places[index]!]!;
    return model.takesMissing || !input.includes(NaN) ? file.weight * model.predict(input)[output]! : NaN;
  };
}

/** The weighted sum of a strategy's models. A model that does not fit its features is refused here, by name. */
export function scorerOf(strategy: Strategy, modelOf: (file: ModelFile) => Model, columns: readonly string[]): Scorer {
  const scorers = strategy.models.map((file) => {
    try {
      const model = modelOf(file);
      return scorerOfModel(file, model, featuresOf(file.features ?? strategy.features, model), columns);
    } catch (error) {
      throw new InputError(`strategy ${strategy.name}: model ${file.path}: ${messageOf(error)}`);
    }
  });
  return (values) => scorers.reduce((total, score) => total + score(values), 0);
}
