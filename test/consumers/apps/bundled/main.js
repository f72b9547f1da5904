import {
  argon2d,
  configure,
  hashPassword,
  kt128,
  runtimeInfo,
  toHex,
  verifyPassword,
} from 'hashlanes';
import { check } from '../check.js';

const createWorker = {
  '?entry': () => new Worker(new URL('hashlanes/worker', import.meta.url), { type: 'module' }),
  '?import': () => new Worker(new URL('./worker.js', import.meta.url), { type: 'module' }),
}[location.search];
configure({ createWorker });

globalThis.argon2dInHex = async (...args) => toHex(await argon2d(...args));

check({ configure, hashPassword, kt128, runtimeInfo, toHex, verifyPassword }).then((result) => {
  document.title = result;
});
