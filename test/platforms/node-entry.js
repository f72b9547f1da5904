import * as hashlanes from '../../dist/node/index.js';
import * as research from '../../dist/node/research.js';
import * as testing from '../../dist/node/testing.js';
import { checksOn } from './checks.js';

export const checks = checksOn(hashlanes, research, testing);
