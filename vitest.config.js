import { defineConfig } from 'vitest/config';

/** Suites that have a command of their own. Their files run one at a time. */
const APART = ['slow', 'load', 'consumers', 'platforms', 'native', 'examples'];

// The command's tests compare it with GNU's tools, and drive it through a terminal.
const NOT_HERE = process.platform === 'linux' ? [] : ['cli'];
if (NOT_HERE.length > 0) console.warn("SKIPPED: the command's tests, which need Linux.");

// The tests import the built package by name, and Node loads it untransformed, as it would for a user.
const common = {
  server: { deps: { external: [/\/dist\//] } },
  hookTimeout: 60_000,
  maxConcurrency: 2,
};

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      {
        name: 'default',
        include: ['test/**/*.test.js'],
        exclude: [...APART, ...NOT_HERE, 'fuzz'].map((name) => `test/${name}/**`),
        testTimeout: 60_000,
        setupFiles: 'test/support/save-coverage.js',
      },
      ...APART.map((name) => ({
        name,
        include: [`test/${name}/*.test.js`],
        testTimeout: 600_000,
        fileParallelism: false,
        globalSetup: name === 'consumers' ? 'test/consumers/install.js' : [],
      })),
    ].map((project) => ({ test: { ...common, ...project } })),
  },
});
