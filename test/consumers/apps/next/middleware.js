import * as hashlanes from 'hashlanes';
import { check } from '../check.js';

export const config = { matcher: '/middleware' };

export async function middleware(request) {
  const { hashStream, sha256, toHex } = hashlanes;
  return Response.json({
    bodyDigest: toHex(await hashStream(sha256, request.body)),
    ...JSON.parse(await check(hashlanes)),
    runtime: globalThis.EdgeRuntime,
  });
}
