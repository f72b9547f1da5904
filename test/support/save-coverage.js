// Vitest ends its processes before they would save their coverage. Without c8 this does nothing.
import { takeCoverage } from 'node:v8';
import { afterAll } from 'vitest';

afterAll(() => takeCoverage());
