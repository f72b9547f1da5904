// POST /register and POST /login, each with the JSON { "name": …, "password": … }.

const MAX_BODY_BYTES = 4096;

const refusal = (status, message) => Object.assign(new Error(message), { status });

async function readCredentials(request) {
  const chunks = [];
  let length = 0;
  // Leaving the loop must not destroy the socket, which still has to carry the answer.
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    length += chunk.length;
    if (length > MAX_BODY_BYTES)
      throw refusal(413, `The body must be at most ${MAX_BODY_BYTES} bytes.`);
    chunks.push(chunk);
  }
  try {
    const { name, password } = JSON.parse(
      new TextDecoder('utf-8', { fatal: true }).decode(Buffer.concat(chunks)),
    );
    if (
      [name, password].every(
        (text) => typeof text === 'string' && text !== '' && text.isWellFormed(),
      )
    )
      return [name, password];
  } catch {
    // Reported below.
  }
  throw refusal(400, 'The body must be JSON in UTF-8, with a name and a password.');
}

const ROUTES = {
  '/register': async (accounts, ...args) =>
    (await accounts.register(...args)) ? [201, 'Registered.'] : [409, 'That name is taken.'],
  '/login': async (accounts, ...args) =>
    (await accounts.logIn(...args)) ? [200, 'Logged in.'] : [401, 'Wrong name or password.'],
};

async function answer(accounts, request, signal) {
  try {
    const [path] = request.url.split('?');
    const route = request.method === 'POST' && Object.hasOwn(ROUTES, path) && ROUTES[path];
    if (!route) throw refusal(404, 'POST to /register or /login.');
    return await route(accounts, ...(await readCredentials(request)), signal);
  } catch (error) {
    if (error.code === 'QUEUE_FULL') return [503, 'Too busy. Try again.', { 'Retry-After': 1 }];
    if (error.status) return [error.status, error.message, { Connection: 'close' }];
    if (!signal.aborted && !request.errored) console.error(error);
    return [500, 'That failed on our side.'];
  }
}

export async function handle(accounts, request, response) {
  // A hash that nobody waits for any more gives up its worker, or its place in the queue.
  const controller = new AbortController();
  response.on('close', () => controller.abort());

  const [status, message, headers] = await answer(accounts, request, controller.signal);
  response.writeHead(status, { 'Content-Type': 'application/json', ...headers });
  response.end(`${JSON.stringify({ message })}\n`);
}
