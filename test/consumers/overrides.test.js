// hashlanes-bcrypt and hashlanes-argon2, in place of the addons that an application's dependencies ask for.
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Argon } from '@adonisjs/hash/drivers/argon';
import { Bcrypt } from '@adonisjs/hash/drivers/bcrypt';
import bcrypt from 'bcrypt';
import { expect, inject, test } from 'vitest';
import { version } from '../../package.json';
import { scratchFolder } from '../support/files.js';
import { root } from '../support/node.js';
import { here, run, tool } from './support.js';

const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

async function pack(name, folder) {
  await run('npm', ['pack', '--pack-destination', folder], join(root, 'packages', name));
  return join(folder, `${name}-${version}.tgz`);
}

test.each(['hashlanes-bcrypt', 'hashlanes-argon2'])('%s is fit to publish', async (name) => {
  expect(readJson(join(root, 'packages', name, 'package.json'))).toMatchObject({
    version,
    dependencies: { hashlanes: `^${version}` },
  });
  expect(
    await run(tool('publint'), ['run', '--strict', await pack(name, scratchFolder())]),
  ).toContain('All good');
});

test("Feathers, AdonisJS and http-auth check the addons' hashes, and no addon is left", async () => {
  const project = scratchFolder();
  cpSync(here('apps/overrides'), project, { recursive: true });
  const manifest = readJson(join(project, 'package.json'));
  const forBcrypt = `file:${await pack('hashlanes-bcrypt', project)}`;
  const replaced = { bcrypt: forBcrypt, argon2: `file:${await pack('hashlanes-argon2', project)}` };
  Object.assign(manifest.dependencies, replaced, { hashlanes: `file:${inject('tarball')}` });
  manifest.overrides = { ...replaced, bcryptjs: forBcrypt };
  writeFileSync(join(project, 'package.json'), JSON.stringify(manifest));
  await run('npm', ['install', '--no-audit', '--no-fund', '--prefer-offline'], project);

  const drivers = [new Argon({ memory: 1024 }), new Bcrypt({ rounds: 4 })];
  const [adonisArgon, adonisBcrypt] = await Promise.all(drivers.map((one) => one.make('right')));
  const stored = JSON.stringify({ bcrypt: bcrypt.hashSync('right', 4), adonisArgon, adonisBcrypt });
  const { written, ...results } = JSON.parse(
    await run(process.execPath, ['main.js', stored], project),
  );
  expect(results).toEqual({
    ...Object.fromEntries(
      ['feathers', 'httpAuth', 'adonisArgon', 'adonisBcrypt'].map((name) => [name, [true, false]]),
    ),
    areSame: [true, true],
    jobs: 8,
  });
  for (const [i, driver] of drivers.entries())
    expect(await driver.verify(written[i], 'right')).toBe(true);

  const files = readdirSync(join(project, 'node_modules'), { recursive: true });
  expect(files.filter((file) => file.endsWith('.node'))).toEqual([]);
  expect(readJson(join(project, 'node_modules/bcryptjs/package.json')).name).toBe(
    'hashlanes-bcrypt',
  );
});
