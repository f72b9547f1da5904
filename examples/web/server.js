// npm run example:web -- [--port 8080] [--no-isolation]
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname } from 'node:path';
import { parseArgs } from 'node:util';

function fail({ message }) {
  console.error(`${message}\nThe options are --port <number> and --no-isolation.`);
  process.exit(1);
}
process.once('uncaughtException', fail); // A wrong option, or a port that is taken.

const { values: flags } = parseArgs({
  options: { port: { type: 'string', default: '8080' }, 'no-isolation': { type: 'boolean' } },
});

// These two let workers share memory, so that Argon2's lanes run in parallel.
const ISOLATION = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};

const TYPES = { '.html': 'text/html', '.css': 'text/css', '.js': 'text/javascript' };

// With a bundler you need neither the second folder nor the page's import map.
const PAGE = new URL('public/', import.meta.url);
const LIBRARY = new URL('dist/web/', import.meta.resolve('hashlanes/package.json'));

const server = createServer(async (request, response) => {
  const [path] = request.url.split('?');
  const [, inLibrary, name] =
    /^\/(hashlanes\/)?([\w-]+\.\w+)$/.exec(path === '/' ? '/index.html' : path) ?? [];
  const body = name && (await readFile(new URL(name, inLibrary ? LIBRARY : PAGE)).catch(() => {}));
  if (!body) return response.writeHead(404).end();
  const type = `${TYPES[extname(name)]}; charset=utf-8`;
  response
    .writeHead(200, { ...(flags['no-isolation'] ? {} : ISOLATION), 'Content-Type': type })
    .end(body);
});

server.listen(Number(flags.port), '127.0.0.1', () =>
  console.log(`Open http://127.0.0.1:${server.address().port}/`),
);
