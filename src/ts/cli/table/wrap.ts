// `hashlanes wrap`.
import { availableParallelism } from 'node:os';
import { parseArgs } from 'node:util';
import { configure } from '../../index.js';
import { argumentsAsBytes, bytesOf, fromText } from '../byte-strings.js';
import { type Command, MISMATCH } from '../command.js';
import { complain, printBytes } from '../output.js';
import { causeOf, type LoadedPolicy, loadPolicy, POLICY_HELP, POLICY_OPTION } from '../policy.js';
import { progressLine } from '../progress.js';
import { COLUMN_HELP } from './inspect.js';
import { readStoredRows } from './read-rows.js';
import { nameOf, type StoredRow } from './stored-row.js';

/** Enough that every worker has its next row ready while the oldest is awaited. */
const ROWS_PER_THREAD = 16;

type Outcome = { readonly row: StoredRow } & (
  | { readonly wrapped: string }
  | { readonly cause: string }
);

/** Undefined for a row that stays as it is. */
function startWrapping(row: StoredRow, policy: LoadedPolicy): Promise<Outcome> | undefined {
  const { inspect, wrap } = policy.passwords;
  const failed = (error: unknown) => ({ row, cause: causeOf(error, policy) });
  if (row.flaw) return Promise.resolve({ row, cause: row.flaw });
  try {
    if (['phc', 'wrapped', 'no-password'].includes(inspect(row.hash).format)) return undefined;
  } catch (error) {
    return Promise.resolve(failed(error));
  }
  return wrap(row.hash).then((wrapped) => ({ row, wrapped }), failed);
}

export const wrapCommand: Command = {
  summary: "Protect a table's older hashes with Argon2id, without their passwords",
  help: () => `Usage: hashlanes wrap --policy MODULE --column NAME [file]
It reads a table from the file or standard input. It writes CSV: each record whose hash is an older
one, with a last column "wrapped". It names the rows that it cannot wrap, and then exits with 1.

${COLUMN_HELP}
${POLICY_HELP}`,
  async run(args) {
    const { values, positionals } = parseArgs({
      args: argumentsAsBytes(args),
      options: { ...POLICY_OPTION, column: { type: 'string' } },
      allowPositionals: true,
    });
    const [file = '-', more] = positionals;
    if (more !== undefined) throw new Error('wrap takes one file');
    if (!values.policy || !values.column) throw new Error('wrap needs --policy and --column');
    const policy = await loadPolicy(bytesOf(values.policy).toString());
    // The policy's module may have set the pool up for a server, which shares its machine.
    const threads = availableParallelism();
    configure({ threads, maxQueue: Infinity });
    const { header, rows } = await readStoredRows(file, values.column);
    if (header.some((name) => name?.trim().toLowerCase() === 'wrapped'))
      throw new Error('the table has a column named wrapped already; export it without that');
    const { csvLineOf } = await import('./csv.js');

    const showProgress = progressLine(
      (count, seconds) => `${count} rows  ${Math.round(count / seconds)} a second`,
    );
    const pending: Promise<Outcome>[] = [];
    let count = 0;
    async function finishOldest(): Promise<void> {
      const outcome = await (pending.shift() as Promise<Outcome>);
      if ('cause' in outcome) complain(`${nameOf(outcome.row)}: ${outcome.cause}`, MISMATCH);
      else await printBytes(csvLineOf([...outcome.row.fields, fromText(outcome.wrapped)]));
      showProgress?.(undefined, ++count);
    }

    await printBytes(csvLineOf([...header, 'wrapped']));
    try {
      for await (const row of rows) {
        const outcome = startWrapping(row, policy);
        if (outcome && pending.push(outcome) >= ROWS_PER_THREAD * threads) await finishOldest();
      }
    } finally {
      while (pending.length > 0) await finishOldest();
    }
  },
};
