// `hashlanes inspect`.
import { parseArgs } from 'node:util';
import { messageOf } from '../../common/errors.js';
import { argumentsAsBytes, bytesOf } from '../byte-strings.js';
import { type Command, exitWith, MISMATCH } from '../command.js';
import { print, warn } from '../output.js';
import { type LoadedPolicy, loadPolicy, POLICY_HELP, POLICY_OPTION } from '../policy.js';
import { readStoredRows } from './read-rows.js';
import { nameOf } from './stored-row.js';
import { type Fault, type Kind, type Sample, Survey } from './survey.js';

const ROWS_SHOWN = 5;

/** A first hash also pays for cold code and fresh memory. Beyond this time that is too little to measure again. */
const MAX_REPEATED_MS = 1000;

async function failureMsOf({ stored }: Sample, policy: LoadedPolicy): Promise<number> {
  async function time(): Promise<number> {
    const start = performance.now();
    await policy.verifyAtOnce(stored, 'not the password');
    return Math.ceil(performance.now() - start);
  }
  const first = await time();
  return first < MAX_REPEATED_MS ? Math.min(first, await time()) : first;
}

interface Slowest extends Kind {
  readonly ms: number;
  readonly minimumFailureMs: number;
  /** Present if `minimumFailureMs` must rise. */
  readonly neededMs: number | undefined;
}

async function findSlowest(
  samples: readonly Sample[],
  policy: LoadedPolicy,
): Promise<Slowest | undefined> {
  const { minimumFailureMs } = policy;
  let slowest: Slowest | undefined;
  for (const sample of samples) {
    const { format, costs } = sample;
    const ms = await failureMsOf(sample, policy).catch((error) =>
      warn(`${format} could not be timed: ${messageOf(error)}`),
    );
    if (ms === undefined || ms <= (slowest?.ms ?? 0)) continue;
    // A password with an accent is tried in two forms.
    const neededMs = 2 * ms > minimumFailureMs ? 100 * Math.ceil((2 * ms) / 100) : undefined;
    slowest = { format, costs, ms, minimumFailureMs, neededMs };
  }
  return slowest;
}

function describeFault({ cause, count, rows }: Fault): string {
  const named = rows.slice(0, ROWS_SHOWN).map(nameOf);
  const more = count > named.length ? ` and ${count - named.length} more` : '';
  return `${named.join(', ')}${more}: ${cause}`;
}

function describeSlowest({ format, costs, ms, minimumFailureMs, neededMs }: Slowest): string {
  const verdict = neededMs
    ? `Raise minimumFailureMs from ${minimumFailureMs} to ${neededMs} or more, or those accounts will show.`
    : `A minimumFailureMs of ${minimumFailureMs} is enough.`;
  return `The slowest kind, ${`${format} ${costs}`.trim()}, takes ${ms} ms here. ${verdict}`;
}

function describe({ total, kinds, faults }: Survey, slowest: Slowest | undefined): string[] {
  const counted = (count: number, text: string) =>
    `${String(count).padStart(String(total).length)}  ${text}`.trimEnd();
  return [
    ...faults.map(describeFault),
    ...kinds.map(({ count, format, costs }) => counted(count, `${format}  ${costs}`)),
    counted(total, 'in all'),
    ...(slowest ? [describeSlowest(slowest)] : []),
  ];
}

export const COLUMN_HELP =
  '  --column NAME      Read this column of a table with a header, split by commas, semicolons, tabs or bars';

export const inspectCommand: Command = {
  summary: 'Count the stored hashes of a table by format and costs',
  help: () => `Usage: hashlanes inspect [options] [file]
It takes a stored hash on each line, from the file or standard input. Empty, NULL and \\N mean
"no password". It names the rows that cannot log anyone in, and then exits with 1. It also times the
slowest kind of row, and says if minimumFailureMs must rise.

${COLUMN_HELP}
${POLICY_HELP}
  --json             Print the result as JSON, which names more rows`,
  async run(args) {
    const { values, positionals } = parseArgs({
      args: argumentsAsBytes(args),
      options: { ...POLICY_OPTION, column: { type: 'string' }, json: { type: 'boolean' } },
      allowPositionals: true,
    });
    const [file = '-', more] = positionals;
    if (more !== undefined) throw new Error('inspect takes one file');
    const policy = await loadPolicy(values.policy && bytesOf(values.policy).toString());
    const survey = new Survey(policy);
    for await (const row of (await readStoredRows(file, values.column)).rows) survey.add(row);

    const { total, kinds, faults } = survey;
    const slowest = await findSlowest(survey.samples, policy);
    if (faults.length > 0) exitWith(MISMATCH);
    await print(
      values.json
        ? JSON.stringify({ total, kinds, faults, slowest }, null, 2)
        : describe(survey, slowest).join('\n'),
    );
    if (values.column === undefined && faults.some(({ rows }) => rows[0]?.line === 1))
      warn('if the first line is the header of a table, name the column of hashes with --column');
  },
};
