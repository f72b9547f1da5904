// The kinds of option that reach a kernel as a number.
import type { Range } from '../common/bytes.js';
import { readBoolean, readInteger, readOptions } from '../common/options.js';
import type { NumberOption } from './facts.js';

export function integerOption(name: string, range: Range, fallback: number): NumberOption {
  return {
    name,
    read: (call, value = fallback) => readInteger(call, name, value, range),
    isPossible: (number) => number >= range[0] && number <= range[1],
  };
}

/** A boolean that is false by default. The kernel gets 0 or 1. */
export function flagOption(name: string): NumberOption {
  return {
    name,
    read: (call, value) => +(readBoolean(call, name, value) ?? false),
    isPossible: (number) => number <= 1,
  };
}

/** An object of up to four small numbers, all required. The kernel gets a byte for each, or 0. */
export function groupOption(name: string, members: Readonly<Record<string, Range>>): NumberOption {
  const entries = Object.entries(members);
  return {
    name,
    read(call, value) {
      if (value === undefined) return 0;
      const given = readOptions(call, value, Object.keys(members), name);
      return entries.reduce(
        (packed, [member, range], i) =>
          packed + readInteger(call, `${name}.${member}`, given[member], range) * 256 ** i,
        0,
      );
    },
    isPossible(packed) {
      const byteAt = (i: number) => (packed >>> (8 * i)) & 255;
      const isEachInRange = entries.every(
        ([, [min, max]], i) => byteAt(i) >= min && byteAt(i) <= max,
      );
      return packed === 0 || (packed < 256 ** entries.length && isEachInRange);
    },
  };
}
