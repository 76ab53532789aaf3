import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import * as z from 'zod';
import {
  factorSettingsSchema,
  fixVenueSchema,
  fromIso,
  InputError,
  instrumentKey,
  instrumentName,
  labelSchema,
  settingsSchema,
  timeSchema,
  type InstrumentRef,
  type Micros,
  type Setup,
} from '@tranche/contracts';
import { parseDocument } from './parse-document';
import { completeLive, type OpenLive } from './scenario-live';
import { loadProfiles } from './scenario-profiles';
import { loadStrategies, strategiesSchema } from './scenario-strategies';
import { checkVenues } from './scenario-venues';
import { sourceSchema, type Source } from './source';
import { validate } from './validate';

const COMMAND_NAMES = ['submit', 'pause', 'resume', 'terminate', 'amend', 'kill', 'lift', 'limits'] as const;

export interface ScenarioCommand {
  /** Default: the time of the first book. */
  readonly at?: Micros;
  readonly name: (typeof COMMAND_NAMES)[number];
  /** As written. Whoever runs the command checks it, since a refusal is a result. */
  readonly body: unknown;
}

export interface Scenario {
  readonly setup: Setup;
  /** With absolute paths. */
  readonly data: readonly Source[];
  /** In the order written. */
  readonly commands: readonly ScenarioCommand[];
  /** Absolute paths of the modules that hold the user's own algorithms. */
  readonly algorithms: readonly string[];
  /** The same for the user's own factors. */
  readonly factorModules: readonly string[];
}

/** People type a space for the T, and an offset without its colon. */
const typedTimeSchema = z.preprocess(
  (given) =>
    typeof given === 'string' ? given.replace(/^(\S{10}) /, '$1T').replace(/ ?([+-]\d\d):?(\d\d)$/, '$1:$2') : given,
  timeSchema,
);

const commandSchema = z
  .looseObject({ at: typedTimeSchema.optional() })
  .transform(({ at, ...rest }, context): ScenarioCommand => {
    const keys = Object.keys(rest);
    const name = COMMAND_NAMES.find((known) => known === keys[0]);
    if (name && keys.length === 1) return { ...(at === undefined ? {} : { at: fromIso(at) }), name, body: rest[name] };
    const message = `needs exactly one of ${COMMAND_NAMES.join(', ')}, but has ${keys.join(', ') || 'none'}`;
    context.addIssue({ code: 'custom', message });
    return z.NEVER;
  });

const modulesSchema = z.array(z.string().min(1)).default([]);

const scenarioSchema = settingsSchema.extend({
  $schema: z.string().optional(),
  data: z.array(sourceSchema).default([]),
  profiles: z.array(sourceSchema.extend({ venue: labelSchema, symbol: labelSchema })).default([]),
  commands: z.array(commandSchema).default([]),
  algorithms: modulesSchema,
  venues: z.array(fixVenueSchema).default([]),
  // In YAML, a key with nothing after it is null.
  factors: z.preprocess(
    (given) => (given === null ? {} : given),
    factorSettingsSchema.extend({ modules: modulesSchema }).optional(),
  ),
  strategies: strategiesSchema.default([]),
});

/** Reads a scenario file, and the volume profiles that it names. Its market data is left for `openMarketData`. */
export async function loadScenario(path: string, openLive?: OpenLive): Promise<Scenario> {
  const parsed = await parseDocument(path);
  if (typeof parsed !== 'object' || parsed === null || Array.isArray(parsed))
    throw new InputError(`${path} is not a scenario: JSON or YAML that lists instruments, data files and commands`);
  const document = await completeLive(parsed, path, openLive);
  const written = validate(scenarioSchema, document, `${path}: `);
  const {
    $schema,
    data: sources,
    profiles: profileSources,
    commands,
    algorithms: modules,
    factors,
    strategies,
    venues,
    ...settings
  } = written;
  checkVenues(venues, settings, path);
  const beside = (relative: string): string => resolve(dirname(path), relative);
  const locate = <Located extends Source>(source: Located): Located => ({ ...source, path: beside(source.path) });

  const listed = new Set(settings.instruments.map(instrumentKey));
  const references: Record<string, readonly InstrumentRef[]> = {
    profiles: profileSources,
    positions: settings.positions,
    ...Object.fromEntries(strategies.map((it, index) => [`strategies[${index}].instruments`, it.instruments ?? []])),
  };
  for (const [key, list] of Object.entries(references))
    list.forEach((reference, index) => {
      if (!listed.has(instrumentKey(reference)))
        throw new InputError(
          `${path}: ${key}[${index}]: ${instrumentName(reference)} is not among the instruments; add it there`,
        );
    });
  const findModules = (key: string, names: readonly string[]): string[] =>
    names.map(beside).map((module, index) => {
      if (!existsSync(module)) throw new InputError(`${path}: ${key}[${index}]: there is no file ${module}`);
      return module;
    });
  const algorithms = findModules('algorithms', modules);
  const { modules: ownFactors, ...factorSettings } = factors ?? { ...factorSettingsSchema.parse({}), modules: [] };
  const factorModules = findModules('factors.modules', ownFactors);
  const research = (factors || strategies.length > 0) && {
    factors: factorSettings,
    strategies: await loadStrategies(strategies, path, beside),
  };

  const data = sources.map(locate);
  const commandTimes = commands.flatMap(({ at }) => at ?? []);
  const profiles = await loadProfiles(profileSources.map(locate), settings.instruments, data, commandTimes);
  return {
    setup: { ...settings, profiles, ...research, ...(venues.length > 0 && { venues }) },
    data,
    commands,
    algorithms,
    factorModules,
  };
}
