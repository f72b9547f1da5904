// Logs in through other people's code, against the hashes in the first argument.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { Argon } from '@adonisjs/hash/drivers/argon';
import { Bcrypt } from '@adonisjs/hash/drivers/bcrypt';
import { AuthenticationService } from '@feathersjs/authentication';
import { LocalStrategy } from '@feathersjs/authentication-local';
import { feathers } from '@feathersjs/feathers';
import argon2, { verify } from 'argon2';
import bcrypt, { compare } from 'bcrypt';
import { runtimeInfo } from 'hashlanes';
import httpAuth from 'http-auth';

const stored = JSON.parse(process.argv[2]);
const both = async (logIn) => [await logIn('right'), await logIn('wrong')];

async function byFeathers(password) {
  const app = feathers();
  const user = { id: 1, email: 'ada', password: stored.bcrypt };
  app.use('users', { id: 'id', find: async () => [user], get: async () => user });
  const local = { usernameField: 'email', passwordField: 'password' };
  app.set('authentication', { entity: 'user', service: 'users', secret: 'a secret', local });
  const service = new AuthenticationService(app);
  service.register('local', new LocalStrategy());
  return service.authenticate({ strategy: 'local', email: 'ada', password }, {}, 'local').then(
    () => true,
    ({ code }) => code !== 401 && code,
  );
}

async function byHttpAuth(password) {
  const basic = httpAuth.basic({ file: () => `ada:${stored.bcrypt.replace('$2b$', '$2y$')}` });
  const server = createServer(basic.check((_, response) => response.end())).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const headers = { Authorization: `Basic ${btoa(`ada:${password}`)}`, Connection: 'close' };
  const { ok } = await fetch(`http://127.0.0.1:${server.address().port}`, { headers });
  server.close();
  return ok;
}

const [adonisArgon, adonisBcrypt] = [new Argon({ memory: 1024 }), new Bcrypt({ rounds: 4 })];
const require = createRequire(import.meta.url);
console.log(
  JSON.stringify({
    feathers: await both(byFeathers),
    httpAuth: await both(byHttpAuth),
    adonisArgon: await both((password) => adonisArgon.verify(stored.adonisArgon, password)),
    adonisBcrypt: await both((password) => adonisBcrypt.verify(stored.adonisBcrypt, password)),
    written: [await adonisArgon.make('right'), await adonisBcrypt.make('right')],
    areSame: [
      bcrypt === require('bcrypt') && compare === bcrypt.compare,
      argon2 === require('argon2') && verify === argon2.verify,
    ],
    // The application's own pool has done the dependencies' work.
    jobs: (await runtimeInfo()).completed,
  }),
);
