// `hashlanes inspect`.
import { parseArgs } from 'node:util';
import { messageOf } from '../common/errors.js';
import { presets } from '../index.js';
import { DEFAULT_LIMITS, type Limits } from '../kdf/limits.js';
import { hasCosts, lengthBeforeCut, type PasswordHash } from '../passwords/rows/argon2-row.js';
import { enforceRowLimits, type Row, readRow } from '../passwords/rows/read-row.js';
import {
  cleanRow,
  MAX_STORED_LENGTH,
  meansNoPassword,
  refuserOf,
} from '../passwords/rows/row-text.js';
import { argumentsAsBytes, bytesOf } from './byte-strings.js';
import { type Command, exitWith, MISMATCH } from './command.js';
import { inputOf, linesOf, withoutMark } from './input.js';
import { print } from './output.js';
import { FORMATS } from './passwords.js';

const CALL = 'inspect';

/** Beyond this many, further costs are counted together, so that no table can exhaust the memory. */
const MAX_KINDS = 1000;

/** A record gives its costs under the names of their limits. Those left out follow from the others. */
const COST_LABELS: Partial<Record<keyof Limits, string>> = {
  maxMemoryKiB: 'm',
  maxPasses: 't',
  maxParallelism: 'p',
  maxBcryptCost: 'cost',
  maxPbkdf2Work: 'iterations*blocks',
  maxScryptMemoryKiB: 'KiB',
  maxScryptWork: 'N*r*p',
  maxShaCryptRounds: 'rounds',
  maxPhpassCost: 'cost',
};

function describe({ argon2, older: [older] }: Row): [format: string, costs: string] {
  const outer =
    argon2 &&
    `v=${argon2.version},m=${argon2.memoryKiB},t=${argon2.passes},p=${argon2.parallelism}`;
  if (!older) return [argon2?.variant as string, outer as string];
  const { scheme, costs = {} } = older.record;
  const labelled = Object.entries(costs).flatMap(([limit, value]) => {
    const label = COST_LABELS[limit as keyof Limits];
    return label ? `${label}=${value}` : [];
  });
  const format = older.format.includes(scheme) ? older.format : `${older.format} (${scheme})`;
  return outer
    ? [`wrapped ${format}`, `${labelled} in ${outer}`.trim()]
    : [format, labelled.join()];
}

/** How many rows there are of each format and costs. */
class Tally {
  readonly #counts = new Map<string, number>();

  add(format: string, costs = ''): void {
    const isKept = this.#counts.size < MAX_KINDS || this.#counts.has(`${format}  ${costs}`);
    const kind = `${format}  ${isKept ? costs : 'other costs'}`;
    this.#counts.set(kind, (this.#counts.get(kind) ?? 0) + 1);
  }

  /** The commonest first, and last the total. */
  lines(): string[] {
    const sorted = [...this.#counts].sort(([a, x], [b, y]) => y - x || a.localeCompare(b, 'en'));
    const total = sorted.reduce((sum, [, count]) => sum + count, 0);
    const line = (count: number, kind: string) =>
      `${String(count).padStart(String(total).length)}  ${kind}`.trimEnd();
    return [...sorted.map(([kind, count]) => line(count, kind)), line(total, 'in all')];
  }
}

/** Many libraries write 16 bytes, but not at this library's costs. */
function looksCutOff(fields: PasswordHash): boolean {
  if (fields.hash.length !== 16) return lengthBeforeCut(fields) > fields.hash.length;
  return Object.values(presets).some((costs) => hasCosts(fields, costs));
}

/** Counts a row. It gives the cause if the row may not log anyone in. */
function survey(line: string, tally: Tally): string | undefined {
  let row: Row | undefined;
  try {
    const text = cleanRow(CALL, bytesOf(line));
    if (text === '') return undefined;
    if (meansNoPassword(text)) return void tally.add('no password');
    row = readRow(text, FORMATS, refuserOf(CALL));
    enforceRowLimits(CALL, row, DEFAULT_LIMITS);
    if (!row.argon2 || !looksCutOff(row.argon2)) return void tally.add(...describe(row));
    tally.add('perhaps cut off');
    return `its hash has ${row.argon2.hash.length} bytes, so a narrow column may have cut it off`;
  } catch (error) {
    tally.add(row ? 'beyond the limits' : 'unreadable');
    return messageOf(error).replace(/^inspect: (cannot read the stored hash: )?/, '');
  }
}

export const inspectCommand: Command = {
  summary: 'Count the stored hashes of a table by format and costs',
  help: () => `Usage: hashlanes inspect [file]
It takes a stored hash on each line, from the file or standard input, and passes over blank lines.
It lists the lines that it cannot read, that look cut off or that pass the default limits,
and then exits with 1.`,
  async run(args) {
    const [file = '-', more] = parseArgs({
      args: argumentsAsBytes(args),
      allowPositionals: true,
    }).positionals;
    if (more !== undefined) throw new Error('inspect takes one file');
    const tally = new Tally();
    let number = 0;
    for await (const lines of linesOf(withoutMark(inputOf(file)), MAX_STORED_LENGTH)) {
      for (const line of lines) {
        number++;
        const cause = survey(line, tally);
        if (!cause) continue;
        exitWith(MISMATCH);
        await print(`line ${number}: ${cause}`);
      }
    }
    await print(tally.lines().join('\n'));
  },
};
