// What the report says about the machine and the code, and a way to keep the machine busy.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { availableParallelism, cpus, totalmem } from 'node:os';
import { root } from '../scripts/run.js';

const readIfThere = (path) => (existsSync(path) ? readFileSync(path, 'utf8') : '');

/** A virtual machine may give one name to processors whose speeds differ, hence the numbers. */
export function describeMachine() {
  const [, family, model] =
    /^cpu family\s*: (\d+)\nmodel\s*: (\d+)/m.exec(readIfThere('/proc/cpuinfo')) ?? [];
  const processor = cpus()[0].model + (family ? ` (family ${family}, model ${model})` : '');
  return `${availableParallelism()} cores of an ${processor}, with ${Math.round(totalmem() / 2 ** 30)} GiB`;
}

export function describeCommit() {
  const { stdout } = spawnSync('git', ['rev-parse', '--short', 'HEAD'], { cwd: root });
  return stdout?.length ? `commit ${String(stdout).trim()}` : 'an unknown commit';
}

/** Ticks in which Linux had work for a core, and those of them in which the host ran something else. */
function readTicks() {
  const fields = /^cpu +(.*)/.exec(readIfThere('/proc/stat'))?.[1].split(' ').map(Number);
  const [user, nice, system, , , irq, softIrq, stolen] = fields ?? [];
  return { wanted: user + nice + system + irq + softIrq + stolen, stolen };
}

/** Returns a function that gives the share of time stolen since this call, or NaN if it is unknown. */
export function watchStolenTime() {
  const before = readTicks();
  return () => {
    const after = readTicks();
    return (after.stolen - before.stolen) / (after.wanted - before.wanted);
  };
}

/** Keeps every core busy. It ends by itself if the benchmark is killed. */
const SPIN = `
  for (let i = 1; i < ${availableParallelism()}; i++) new worker_threads.Worker('for (;;);', { eval: true });
  while (process.ppid === ${process.pid}) for (let i = 0; i < 1e8; i++);
  process.exit();`;

/** Gives what `use` gives while another program keeps every core busy. */
export async function withBusyCores(use) {
  // Linux may share the cores out by session, and browsers start their own. With this program
  // detached too, Node and the browsers meet the same competition.
  const spinner = spawn(process.execPath, ['--eval', SPIN], { stdio: 'ignore', detached: true });
  await once(spinner, 'spawn');
  return use().finally(() => spinner.kill());
}
