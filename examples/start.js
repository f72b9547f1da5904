// `npm start`: hashes a password, verifies it and derives a key.
import {
  createKeyParameters,
  deriveKeys,
  hashPassword,
  runtimeInfo,
  toHex,
  verifyPassword,
} from 'hashlanes';

async function show(label, work) {
  const start = performance.now();
  const result = await work();
  const ms = Math.round(performance.now() - start);
  console.log(`${label.padEnd(16)}${String(ms).padStart(4)} ms  ${result}`);
  return result;
}

const password = 'correct horse battery staple';
const stored = await show('hash', () => hashPassword(password));
await show('right password', () => verifyPassword(stored, password));
await show('wrong password', () => verifyPassword(stored, 'Tr0ub4dor&3'));

await show('derive a key', async () => {
  const { login } = await deriveKeys(password, createKeyParameters(), { login: 32 });
  return toHex(login);
});

const { mode, threads, simd, reason } = await runtimeInfo();
console.log(`\nmode: ${mode}${reason ? ` (${reason})` : ''}, threads: ${threads}, SIMD: ${simd}`);
