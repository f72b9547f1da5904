import { copyInput, wipe } from '../common/bytes.js';
import { readInteger, readOptions } from '../common/options.js';
import { type HashSpec, MAX_LENGTH } from './spec.js';

/** A hash's options once they are checked. Byte strings are private copies. */
export interface Config {
  readonly outputLength: number;
  /** One for each of the spec's options. */
  readonly values: readonly (number | Uint8Array)[];
}

const EMPTY = /* @__PURE__ */ new Uint8Array();

export function optionNames(spec: HashSpec): string[] {
  const names = spec.options.map(({ name }) => name);
  return spec.outputLengths ? ['outputLength', ...names] : names;
}

/** Checks options whose names are already known to be right. */
export function toConfig(
  call: string,
  spec: HashSpec,
  given: Partial<Record<string, unknown>>,
): Config {
  const outputLength =
    spec.outputLengths && given.outputLength !== undefined
      ? readInteger(call, 'outputLength', given.outputLength, spec.outputLengths)
      : spec.outputLength;

  const values: (number | Uint8Array)[] = [];
  try {
    for (const option of spec.options) {
      const { name } = option;
      const value = given[name];
      if ('range' in option) {
        values.push(
          value === undefined ? option.fallback : readInteger(call, name, value, option.range),
        );
      } else if (value === undefined && !option.isRequired) {
        values.push(EMPTY);
      } else {
        values.push(copyInput(call, name, value, option.lengths ?? [0, MAX_LENGTH]));
      }
    }
  } catch (error) {
    wipeConfig({ outputLength, values });
    throw error;
  }
  return { outputLength, values };
}

export function readConfig(call: string, spec: HashSpec, options: unknown): Config {
  return toConfig(
    call,
    spec,
    options === undefined ? {} : readOptions(call, options, optionNames(spec)),
  );
}

/** Whether a hasher needs this option after its start. */
export function isKept(option: HashSpec['options'][number]): boolean {
  return 'range' in option || option.atEnd === true;
}

/** A copy of what a hasher needs after its start. */
export function copyKept(call: string, spec: HashSpec, { outputLength, values }: Config): Config {
  const kept = spec.options.map((option, i) => {
    const value = values[i] ?? EMPTY;
    if (typeof value === 'number') return value;
    return isKept(option) && value.length > 0
      ? copyInput(call, option.name, value, [0, MAX_LENGTH])
      : EMPTY;
  });
  return { outputLength, values: kept };
}

export function wipeConfig({ values }: Config): void {
  for (const value of values) if (typeof value !== 'number') wipe(value);
}
