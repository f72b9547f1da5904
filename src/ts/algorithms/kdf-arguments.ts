import { refuseExtra } from '../common/arguments.js';

/** Refuses the ways in which other libraries are called, for a call of (password, salt, options). */
export function checkKdfArguments(
  call: string,
  password: unknown,
  salt: unknown,
  extra: unknown,
): void {
  refuseExtra(call, extra);
  if (salt !== undefined || Object(password).password === undefined) return;
  const rule = 'the arguments are (password, salt, options), and not one object as in hash-wasm';
  throw new TypeError(`${call}: ${rule}`);
}
