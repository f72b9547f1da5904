// The part to copy: text under a password, as JSON that holds all it takes to open it again.
// `controls` is hashlanes' `{ signal, onProgress }`, and may be left out.
import { createKeyParameters, deriveKeys, fromHex, parseKeyParameters, toHex } from 'hashlanes';
import { keyOfVersion1 } from './note-version-1.js';

const DAMAGED = 'The stored note is damaged.';

async function keyOf(password, parameters, controls) {
  const keys = { note: { name: 'AES-GCM', length: 256 } };
  return (await deriveKeys(password, parameters, keys, controls)).note;
}

export async function lock(text, password, costs, controls) {
  const parameters = createKeyParameters(costs);
  const iv = crypto.getRandomValues(new Uint8Array(12));
  const key = await keyOf(password, parameters, controls);
  const sealed = await crypto.subtle.encrypt(
    { name: 'AES-GCM', iv },
    key,
    new TextEncoder().encode(text),
  );
  return JSON.stringify({ version: 2, parameters, iv: toHex(iv), sealed: toHex(sealed) }, null, 2);
}

function read(json) {
  try {
    const note = JSON.parse(json);
    if (note.version === 1 || note.version === 2)
      return { ...note, iv: fromHex(note.iv), sealed: fromHex(note.sealed) };
  } catch {
    // Reported below.
  }
  throw new Error(DAMAGED);
}

/** Undefined if there is no note, or a damaged one, which unlocking reports. */
export function costsOf(json) {
  try {
    const { costs, parameters } = read(json);
    const { memoryKiB, passes, parallelism } = costs ?? parseKeyParameters(parameters);
    const isWhole = [memoryKiB, passes, parallelism].every(
      (cost) => Number.isInteger(cost) && cost > 0,
    );
    return isWhole ? { memoryKiB, passes, parallelism } : undefined;
  } catch {
    return undefined;
  }
}

export async function unlock(json, password, controls) {
  const note = read(json);
  const key = await (note.version === 1
    ? keyOfVersion1(password, note, controls)
    : keyOf(password, note.parameters, controls)
  ).catch((cause) => {
    const isFaultOfNote = /^(MALFORMED_HASH|COST_LIMIT|COST_TOO_LOW|TypeError|RangeError)$/.test(
      cause.code ?? cause.name,
    );
    throw isFaultOfNote ? new Error(DAMAGED, { cause }) : cause;
  });
  try {
    const text = await crypto.subtle.decrypt({ name: 'AES-GCM', iv: note.iv }, key, note.sealed);
    return new TextDecoder('utf-8', { ignoreBOM: true }).decode(text);
  } catch {
    throw new Error('Wrong password, or the stored note was changed.');
  }
}
