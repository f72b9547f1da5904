// Node's built-in modules. An `import` of each would set up all of its exports, and for those below
// that are functions here, load streams and more: together longer than the whole library takes.
import type * as NodeAsyncHooks from 'node:async_hooks';
import type * as NodeCrypto from 'node:crypto';
import type NodeEvents from 'node:events';
import type * as NodeFs from 'node:fs';
import { createRequire } from 'node:module';
import type * as NodeNet from 'node:net';
import type * as NodeOs from 'node:os';
import type * as NodeTimers from 'node:timers';
import type * as NodeThreads from 'node:worker_threads';
import type * as NodeZlib from 'node:zlib';

// Jest's `require` fails once a test file has ended, which may be before a worker has started.
const load = (process.getBuiltinModule ?? createRequire('/')) as NodeJS.Require;

export const asyncHooks: typeof NodeAsyncHooks = load('node:async_hooks');
export const events: typeof NodeEvents = load('node:events');
export const fs: typeof NodeFs = load('node:fs');
export const timers: typeof NodeTimers = load('node:timers');

export const net = (): typeof NodeNet => load('node:net');
export const os = (): typeof NodeOs => load('node:os');
export const zlib = (): typeof NodeZlib => load('node:zlib');

// `worker_threads` and `crypto` are asked for so often that looking them up each time would show.
let loadedThreads: typeof NodeThreads | undefined;
let loadedCrypto: typeof NodeCrypto | undefined;

export const threads = (): typeof NodeThreads => (loadedThreads ??= load('node:worker_threads'));

/** Throws in a Node that was built without OpenSSL. */
export const nodeCrypto = (): typeof NodeCrypto => (loadedCrypto ??= load('node:crypto'));
