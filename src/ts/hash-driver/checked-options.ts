import { copyInput, EMPTY, wipe } from '../common/bytes.js';
import { readInteger, readOptions } from '../common/options.js';
import {
  type Config,
  type GivenOptions,
  type HashSpec,
  MAX_LENGTH,
  type Option,
  type Values,
} from './facts.js';

export function configOf({ stateLength }: HashSpec, outputLength: number, values: Values): Config {
  return {
    outputLength,
    stateLength: typeof stateLength === 'number' ? stateLength : stateLength(values),
    values,
  };
}

function readOption(call: string, option: Option, value: unknown): Values[number] {
  if (option.read) return option.read(call, value);
  if (value === undefined && !option.isRequired) return EMPTY;
  return copyInput(call, option.name, value, option.lengths ?? [0, MAX_LENGTH]);
}

export function optionNames(spec: HashSpec): string[] {
  const names = spec.options.map(({ name }) => name);
  return spec.outputLengths ? ['outputLength', ...names] : names;
}

/** Checks options whose names are already known to be right. */
export function toConfig(call: string, spec: HashSpec, options: GivenOptions): Config {
  const given = spec.convertOptions?.(call, options) ?? options;
  const outputLength =
    spec.outputLengths && given.outputLength !== undefined
      ? readInteger(call, 'outputLength', given.outputLength, spec.outputLengths)
      : spec.outputLength;

  const values: (number | Uint8Array)[] = [];
  try {
    for (const option of spec.options) values.push(readOption(call, option, given[option.name]));
  } catch (error) {
    wipeValues(values);
    throw error;
  }
  return configOf(spec, outputLength, values);
}

export function readConfig(call: string, spec: HashSpec, options: unknown): Config {
  return toConfig(
    call,
    spec,
    options === undefined ? {} : readOptions(call, options, optionNames(spec)),
  );
}

/** A copy of what a hasher needs after its start, or once it `isSqueezing`. */
export function copyKept(spec: HashSpec, config: Config, isSqueezing: boolean): Config {
  if (config.values.length === 0) return config;
  const values = config.values.map((value, i) => {
    if (typeof value === 'number') return value;
    const option = spec.options[i] as Option;
    return option.atEnd && !isSqueezing ? readOption(spec.name, option, value) : EMPTY;
  });
  return configOf(spec, config.outputLength, values);
}

export function wipeValues(values: Values): void {
  for (const value of values) if (typeof value !== 'number') wipe(value);
}
