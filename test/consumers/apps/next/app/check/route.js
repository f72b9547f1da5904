import * as hashlanes from 'hashlanes';
import { check } from '../../../check.js';

export async function GET() {
  return new Response(await check(hashlanes));
}
