// The grammar of PHC strings, which several schemes use: $<id>[$v=<n>]$<name>=<value>,...$<salt>$<hash>
import { decodeBase64 } from '../../common/base64.js';
import type { Bytes, Range } from '../../common/bytes.js';
import type { Refuse } from './format-types.js';
import { CUT_OFF } from './row-text.js';

/** For decoding a row's last field. If that is too short and has only digits, a cut explains its fault. */
export function refuserOfEnd(text: string, isTooShort: boolean, refuse: Refuse): Refuse {
  return isTooShort && /^[A-Za-z\d+/.]*=?$/.test(text) ? (why) => refuse(why + CUT_OFF) : refuse;
}

export function parseBytes(name: string, text: string, minLength: number, refuse: Refuse): Bytes {
  const bytes = decodeBase64(text, (why) => refuse(`its ${name} ${why}`));
  if (bytes.length < minLength) refuse(`its ${name} is shorter than ${minLength} bytes`);
  return bytes;
}

export function parseNumber(
  name: string,
  text: string | undefined,
  [min, max]: Range,
  refuse: Refuse,
): number {
  if (text === undefined) return refuse(`it has no parameter ${name}`);
  if (!/^(0|[1-9]\d*)$/.test(text)) refuse(`its ${name} is not a plain decimal number`);
  const value = Number(text);
  if (value < min || value > max) refuse(`its ${name} is not between ${min} and ${max}`);
  return value;
}

/** In any order, since some releases of the `argon2` package wrote m, p, t. */
export function parseParameters(
  text: string,
  known: readonly string[],
  refuse: Refuse,
): Partial<Record<string, string>> {
  const parameters: Record<string, string> = Object.create(null);
  for (const parameter of text.split(',')) {
    const name = parameter.slice(0, Math.max(0, parameter.indexOf('=')));
    if (!known.includes(name))
      refuse(`it has a parameter other than ${known.slice(0, -1).join(', ')} and ${known.at(-1)}`);
    if (name in parameters) refuse(`it has the parameter ${name} twice`);
    parameters[name] = parameter.slice(name.length + 1);
  }
  return parameters;
}
