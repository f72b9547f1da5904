import { describe } from 'vitest';
import answers from '../fixtures/argon2-answers.json';
import { testEverywhere } from '../support/argon2-everywhere.js';
import { useFreshPool } from '../support/setups.js';

useFreshPool();

describe('known answers', () => testEverywhere(answers));
