// What the commands share.

export interface Command {
  /** One line, for the list of commands. */
  readonly summary: string;
  help(): string | Promise<string>;
  /** An error is shown to the user, and ends the command as a FAILURE. */
  run(args: string[]): Promise<void>;
}

export const [MISMATCH, FAILURE] = [1, 2];

/** Sets the exit code, unless a graver one is set already. */
export function exitWith(code: number): void {
  process.exitCode = Math.max(Number(process.exitCode ?? 0), code);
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
