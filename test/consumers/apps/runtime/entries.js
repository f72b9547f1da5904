// The exports of each entry that the arguments name.
import { createRequire } from 'node:module';
import { argv } from 'node:process';

/** Under `require`, an adapter's `default` is not enumerable, as a stub of the whole module needs. */
const namesOf = (module) =>
  Object.getOwnPropertyNames(module)
    .filter((name) => name !== '__esModule')
    .sort();

/** In turn, because Deno 2.8 fails on two imports at once that share a built-in module. */
async function exportsBy(load) {
  const names = [];
  for (const specifier of argv.slice(2)) names.push(namesOf(await load(specifier)));
  return names;
}

console.log(
  JSON.stringify({
    imported: await exportsBy((specifier) => import(specifier)),
    required: await exportsBy(createRequire(import.meta.url)),
  }),
);
