// The recipe for S3 in docs/reference/recipes.md, as it stands there, against SeaweedFS on loopback.
import { spawn } from 'node:child_process';
import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  CreateBucketCommand,
  GetObjectCommand,
  ListBucketsCommand,
  S3Client,
} from '@aws-sdk/client-s3';
import { crc32 } from 'hash-wasm';
import { sha256 } from 'hashlanes';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { condaBin } from '../../scripts/programs.js';
import { freePort } from '../support/browsers.js';
import { hex } from '../support/bytes.js';
import { recipesOf } from './support.js';

const [Bucket, MiB] = ['uploads', 2 ** 20];
const credentials = { accessKeyId: 'dummy', secretAccessKey: 'not a secret' };
const folder = mkdtempSync(join(tmpdir(), 'hashlanes-s3-'));
const recipes = recipesOf('docs/reference/recipes.md');
let [server, settings, recipe] = [];

async function startSeaweed() {
  const identity = {
    name: 'test',
    credentials: [{ accessKey: credentials.accessKeyId, secretKey: credentials.secretAccessKey }],
    actions: ['Admin'],
  };
  writeFileSync(join(folder, 's3.json'), JSON.stringify({ identities: [identity] }));
  const flags = {
    dir: folder,
    ip: '127.0.0.1',
    'ip.bind': '127.0.0.1',
    'master.telemetry': false,
    'master.peers': 'none',
    'master.volumeSizeLimitMB': 64,
    'volume.max': 32,
    s3: true,
    's3.config': 's3.json',
    's3.port.iceberg': 0,
  };
  for (const part of ['master', 'volume', 'filer', 's3'])
    for (const port of ['port', 'port.grpc']) flags[`${part}.${port}`] = await freePort();
  for (const part of ['filer', 's3']) flags[`${part}.localSocket`] = join(folder, `${part}.sock`);
  const args = Object.entries(flags).map(([name, value]) => `-${name}=${value}`);
  const weed = join(condaBin('seaweedfs-4.18', ['seaweedfs=4.18']), 'weed');
  server = spawn(weed, ['server', ...args], { cwd: folder, stdio: 'ignore' });
  return `http://127.0.0.1:${flags['s3.port']}`;
}

beforeAll(async () => {
  recipe = await recipes.recipe('s3');
  settings = {
    endpoint: await startSeaweed(),
    region: 'us-east-1',
    forcePathStyle: true,
    credentials,
  };
  const createBucket = () =>
    recipe.createClient(settings).send(new CreateBucketCommand({ Bucket }));
  await vi.waitFor(createBucket, { timeout: 120_000, interval: 250 });
}, 300_000);

afterAll(async () => {
  if (server?.kill('SIGKILL')) await once(server, 'exit');
  rmSync(folder, { recursive: true, force: true });
});

const md5Of = (bytes) => createHash('md5').update(bytes).digest();

/** Notes the parts that the client sends, and lets `change` spoil them. */
function watchParts(client, change = () => {}) {
  const sent = [];
  const watch = (next) => (request) => {
    if (request.input.PartNumber) {
      change(request.input);
      sent.push(request.input.PartNumber);
    }
    return next(request);
  };
  client.middlewareStack.add(watch);
  return sent;
}

async function expectStored(client, Key, bytes, { crc, etag }) {
  const { Body, ETag } = await client.send(new GetObjectCommand({ Bucket, Key }));
  expect(md5Of(await Body.transformToByteArray())).toEqual(md5Of(bytes));
  expect([etag, hex(crc)]).toEqual([ETag, await crc32(bytes, 0x82f63b78)]);
}

test.each([1000, 16 * MiB, 20 * MiB + 3])(
  "%i bytes arrive, with the server's ETag and their CRC",
  async (length) => {
    const [client, bytes, key] = [
      recipe.createClient(settings),
      randomBytes(length),
      `whole ${length}`,
    ];
    const upload = await recipe.begin(client, Bucket, key);
    await expectStored(client, key, bytes, await recipe.send(client, upload, new Blob([bytes])));
  },
);

test('a part that is damaged on its way is refused, and the upload resumes there', async () => {
  const [first, second] = [recipe.createClient(settings), recipe.createClient(settings)];
  const bytes = randomBytes(20 * MiB);
  const upload = await recipe.begin(first, Bucket, 'resumed');
  watchParts(first, ({ PartNumber, Body }) => PartNumber === 2 && Body.fill(0, 0, 16));
  await expect(recipe.send(first, upload, new Blob([bytes]))).rejects.toThrow(
    /digest|checksum|md5/i,
  );

  const sent = watchParts(second);
  const result = await recipe.send(second, JSON.parse(JSON.stringify(upload)), new Blob([bytes]));
  expect(sent).toEqual([2, 3]);
  await expectStored(second, 'resumed', bytes, result);
});

/** Changes the ETag that each part's answer has, and changes it back in what the server is sent. */
function changeETags(client, change, restore) {
  const middleware = (next) => async (request) => {
    for (const part of request.input.MultipartUpload?.Parts ?? []) part.ETag = restore(part.ETag);
    const result = await next(request);
    if (request.input.PartNumber) result.output.ETag = change(result.output.ETag);
    return result;
  };
  client.middlewareStack.add(middleware);
}

test('an upload whose ETags are not hex is completed', async () => {
  const [client, bytes] = [recipe.createClient(settings), randomBytes(1000)];
  changeETags(client, btoa, atob);
  const upload = await recipe.begin(client, Bucket, 'opaque');
  await expectStored(client, 'opaque', bytes, await recipe.send(client, upload, new Blob([bytes])));
});

test('an ETag that CORS hides fails at the first part, and names the rule', async () => {
  const client = recipe.createClient(settings);
  changeETags(client, () => undefined);
  const [upload, sent] = [await recipe.begin(client, Bucket, 'hidden'), watchParts(client)];
  await expect(recipe.send(client, upload, new Blob([randomBytes(9 * MiB)]))).rejects.toThrow(
    'ExposeHeaders',
  );
  expect([sent, upload.Parts]).toEqual([[1], []]);
});

test('the wrapper that ignores the key fails as the page says', async () => {
  class Obvious {
    hasher = sha256.create();
    update = (data) => this.hasher.update(data);
    digest = async () => this.hasher.digest();
  }
  const listing = new S3Client({ ...settings, sha256: Obvious }).send(new ListBucketsCommand({}));
  await expect(listing).rejects.toMatchObject({ name: 'SignatureDoesNotMatch' });
});
