// The library's hooks for tests, which the package does not export. They are loaded from the same
// folder as 'hashlanes', and so steer the same copy of the library.

export const importTesting = () =>
  typeof process === 'object'
    ? import('../node_modules/hashlanes/dist/node/testing.js')
    : import('../node_modules/hashlanes/dist/web/testing.js');
