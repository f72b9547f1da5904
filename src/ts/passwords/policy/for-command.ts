// What the command needs of a policy beyond its public methods. It gives away no pepper.
import type { Row } from '../rows/read-row.js';

/** A registered symbol, since the command and a policy's module may each have their own copy of the library. */
export const FOR_COMMAND = /* @__PURE__ */ Symbol.for('hashlanes.forCommand');

export interface ForCommand {
  readonly minimumFailureMs: number;
  /** Throws what a login would throw before it hashes. Gives `undefined` for a row without a password. */
  read(stored: Uint8Array | string): Row | undefined;
  /** A login whose failure does not wait. */
  verifyAtOnce(stored: Uint8Array | string, password: Uint8Array | string): Promise<boolean>;
}
