import type { Borrower } from './facts.js';

/** A fact of a hash whose kernel derives its own tables from `table`, with `hash_prepare`. */
export function preparing(table: () => Uint8Array) {
  function prepare(session: Borrower): void {
    const data = table();
    const { kernel, bytes, window } = session.lend<{ hash_prepare(table: number): void }>(
      data.length,
    );
    bytes.set(data, window);
    kernel.hash_prepare(window);
    session.close();
  }
  return Object.assign(prepare, { table });
}
