// Counting a table's rows by their kind, and its faults by their cause, in bounded memory.
import { presets } from '../../index.js';
import type { Limits } from '../../kdf-driver/limits.js';
import { hasCosts, lengthBeforeCut, type PasswordHash } from '../../passwords/rows/argon2-row.js';
import type { Row } from '../../passwords/rows/read-row.js';
import { causeOf, type LoadedPolicy } from '../policy.js';
import type { StoredRow } from './stored-row.js';

/** Beyond this many, further costs or causes are counted together. */
const MAX_GROUPS = 1000;

/** Of all causes together, beyond the first of each. */
const MAX_NAMED_ROWS = 10_000;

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

const FORMAT_OF_FAULT: Partial<Record<string, string>> = {
  COST_LIMIT: 'beyond the limits',
  UNKNOWN_PEPPER: 'unknown pepper',
};

export interface Kind {
  readonly format: string;
  readonly costs: string;
}

export interface Fault {
  readonly cause: string;
  count: number;
  readonly rows: Pick<StoredRow, 'line' | 'id'>[];
}

export interface Sample extends Kind {
  readonly stored: Uint8Array;
  /** Grows with the time, among rows of one format. */
  readonly work: number;
}

/** Only a policy's own peppers get this far. */
const pepperOf = ({ keyId }: PasswordHash) =>
  keyId ? `,pepper=${JSON.stringify(Buffer.from(keyId).toString())}` : '';

function kindOf({ argon2, older: [older] }: Row): Kind {
  const outer =
    argon2 &&
    `v=${argon2.version},m=${argon2.memoryKiB},t=${argon2.passes},p=${argon2.parallelism}${pepperOf(argon2)}`;
  if (!older) return { format: argon2?.variant as string, costs: outer as string };
  const { scheme, costs = {} } = older.record;
  const labelled = Object.entries(costs).flatMap(([limit, value]) => {
    const label = COST_LABELS[limit as keyof Limits];
    return label ? `${label}=${value}` : [];
  });
  const format = older.format.includes(scheme) ? older.format : `${older.format} (${scheme})`;
  return outer
    ? { format: `wrapped ${format}`, costs: `${labelled} in ${outer}`.trim() }
    : { format, costs: labelled.join() };
}

/** An older scheme's costs come first, since the Argon2 around it is mostly the policy's own. */
function workOf({ argon2, older: [older] }: Row): number {
  const costs = Object.values(older?.record.costs ?? {});
  if (costs.length > 0) return costs.reduce((product, cost) => product * cost);
  return argon2 ? argon2.memoryKiB * argon2.passes : 0;
}

/** Many libraries write 16 bytes, but not at this library's costs. */
function looksCutOff(fields: PasswordHash): boolean {
  if (fields.hash.length !== 16) return lengthBeforeCut(fields) > fields.hash.length;
  return Object.values(presets).some((costs) => hasCosts(fields, costs));
}

/** Without a policy the peppers are not known. A row's costs are the same without its pepper's name. */
function withoutKeyId(hash: Uint8Array): Uint8Array {
  const text = Buffer.from(hash).toString('latin1');
  return text.includes(',keyid=') ? Buffer.from(text.replace(/,keyid=[^,$]*/, ''), 'latin1') : hash;
}

export class Survey {
  total = 0;
  readonly #policy: LoadedPolicy;
  readonly #kinds = new Map<string, Kind & { count: number }>();
  readonly #faults = new Map<string, Fault>();
  readonly #samples = new Map<string, Sample>();
  #namedRows = 0;

  constructor(policy: LoadedPolicy) {
    this.#policy = policy;
  }

  /** The commonest first. */
  get kinds(): (Kind & { count: number })[] {
    const nameOf = ({ format, costs }: Kind) => `${format}  ${costs}`;
    return [...this.#kinds.values()].sort(
      (a, b) => b.count - a.count || nameOf(a).localeCompare(nameOf(b), 'en'),
    );
  }

  get faults(): Fault[] {
    return [...this.#faults.values()].sort((a, b) => b.count - a.count);
  }

  /** The costliest row of each format. */
  get samples(): Sample[] {
    return [...this.#samples.values()];
  }

  add(given: StoredRow): undefined {
    this.total++;
    if (given.flaw) return this.#addFault('unreadable', given.flaw, given);
    const stored = this.#policy.isOwn ? given.hash : withoutKeyId(given.hash);
    let row: Row | undefined;
    try {
      row = this.#policy.read(stored);
    } catch (error) {
      return this.#addFault(
        FORMAT_OF_FAULT[Object(error).code] ?? 'unreadable',
        causeOf(error, this.#policy),
        given,
      );
    }
    if (!row) return this.#count({ format: 'no password', costs: '' });
    if (row.argon2 && looksCutOff(row.argon2))
      return this.#addFault(
        'perhaps cut off',
        `its hash has ${row.argon2.hash.length} bytes, so a narrow column may have cut it off`,
        given,
      );

    const [kind, work] = [kindOf(row), workOf(row)];
    this.#count(kind);
    // The length of a digest tells PBKDF2's hashes apart, which differ in speed.
    const key = `${kind.format} ${row.older[0]?.record.digest.length}`;
    if (work > (this.#samples.get(key)?.work ?? -1))
      this.#samples.set(key, { ...kind, stored, work });
  }

  #count({ format, costs }: Kind): undefined {
    const isKept = this.#kinds.size < MAX_GROUPS || this.#kinds.has(`${format} ${costs}`);
    const kept = isKept ? costs : 'other costs';
    const kind = this.#kinds.get(`${format} ${kept}`) ?? { format, costs: kept, count: 0 };
    kind.count++;
    this.#kinds.set(`${format} ${kept}`, kind);
  }

  #addFault(format: string, given: string, { line, id }: StoredRow): undefined {
    this.#count({ format, costs: '' });
    const cause =
      this.#faults.size < MAX_GROUPS || this.#faults.has(given) ? given : 'other causes';
    const fault = this.#faults.get(cause) ?? { cause, count: 0, rows: [] };
    if (fault.count++ === 0 || this.#namedRows++ < MAX_NAMED_ROWS) fault.rows.push({ line, id });
    this.#faults.set(cause, fault);
  }
}
