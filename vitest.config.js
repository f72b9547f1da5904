import { defineConfig } from 'vitest/config';

// The tests import the built package by name, and Node loads it untransformed, as it would for a user.
const common = { server: { deps: { external: [/\/dist\//] } } };

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      {
        test: {
          ...common,
          name: 'default',
          include: ['test/**/*.test.js'],
          exclude: ['test/slow/**'],
          testTimeout: 60_000,
          hookTimeout: 60_000,
        },
      },
      {
        test: {
          ...common,
          name: 'slow',
          include: ['test/slow/*.test.js'],
          testTimeout: 600_000,
          fileParallelism: false,
        },
      },
    ],
  },
});
