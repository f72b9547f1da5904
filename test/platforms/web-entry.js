import * as hashlanes from '../../dist/web/index.js';
import * as research from '../../dist/web/research.js';
import * as testing from '../../dist/web/testing.js';
import { checksOn } from './checks.js';

export const checks = checksOn(hashlanes, research, testing);
export { hashlanes };
