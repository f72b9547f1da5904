// What the commands share.
import { once } from 'node:events';
import { createReadStream, fstatSync } from 'node:fs';

export interface Command {
  /** One line, for the list of commands. */
  readonly summary: string;
  help(): string | Promise<string>;
  /** What it throws is shown to the user, and ends it as a FAILURE. */
  run(args: string[]): Promise<void>;
}

export const [MISMATCH, FAILURE] = [1, 2];

/** Sets the exit code, unless a graver one is set already. */
export function exitWith(code: number): void {
  process.exitCode = Math.max(Number(process.exitCode ?? 0), code);
}

export function warn(message: string): void {
  console.error(`hashlanes: ${message}`);
}

export function complain(message: string, code = FAILURE): void {
  warn(message);
  exitWith(code);
}

/** Waits while a slow reader catches up, so that output does not pile up in memory. */
export async function print(line: string): Promise<void> {
  if (!process.stdout.write(`${line}\n`)) await once(process.stdout, 'drain');
}

/** The value of an option such as `--passes 3`, if it was given. */
export function wholeNumber<Name extends string>(
  values: { readonly [Key in Name]?: string | undefined },
  name: Name,
): number | undefined {
  const text = values[name];
  if (text === undefined) return undefined;
  if (/^\d+$/.test(text)) return Number(text);
  throw new Error(`--${name} must be a whole number`);
}

/** Some options go only with a flag such as `--check`, and others only without it. */
export function refuseStrayOptions(
  values: object,
  flag: string,
  withIt: object,
  withoutIt: object,
): void {
  const hasFlag = flag in values;
  const stray = Object.keys(hasFlag ? withoutIt : withIt).find((name) => name in values);
  if (stray) throw new Error(`--${stray} ${hasFlag ? 'cannot go with' : 'needs'} --${flag}`);
}

/** Windows PowerShell redirects output as UTF-16, with a byte order mark. */
export function encodingOf([first, second]: Uint8Array): string {
  if (first === 0xff && second === 0xfe) return 'utf-16le';
  return first === 0xfe && second === 0xff ? 'utf-16be' : 'utf-8';
}

/** A file's bytes, or for `-` those of standard input. */
export function inputOf(file: string): AsyncIterable<Uint8Array> {
  if (file !== '-') return createReadStream(file);
  // Node would give an empty stream.
  if (fstatSync(0).isDirectory()) throw new Error('standard input is a directory');
  return process.stdin;
}
