// `npm start`: hashes a password, verifies it and derives a key.
import { argon2id, hashPassword, presets, runtimeInfo, verifyPassword } from 'hashlanes';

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
  const salt = crypto.getRandomValues(new Uint8Array(16));
  const key = await argon2id(password, salt, presets.rfc9106LowMemory);
  return Buffer.from(key).toString('hex');
});

const { mode, threads, simd, reason } = await runtimeInfo();
console.log(`\nmode: ${mode}${reason ? ` (${reason})` : ''}, threads: ${threads}, SIMD: ${simd}`);
