// Predicts the cycles that each build takes on ARM's processors. Node for arm64 runs under QEMU,
// which logs the instructions that V8's code executes, and llvm-mca times them.
//
//   node bench/arm-instructions.js [--x86] [--write] [kernel or module.wasm...]
//
// --x86 checks the method: it predicts this machine's cycles likewise, and measures them too.
// --write replaces the table in the docs. A module's file name must begin with its kernel's and a dot.
import { execFileSync } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { runtime } from '../scripts/programs.js';
import { root } from '../scripts/run.js';
import { BUILDS, KERNELS } from '../scripts/wasm/kernels.js';
import { describeCommit, describeMachine } from './machine.js';
import { disassemble, hostCpu, LLVM, predictCycles } from './model/llvm.js';
import { ARM, x86 } from './model/processors.js';
import { trace } from './model/trace.js';
import { RUNNER, runOf, WORKLOADS } from './model/workloads.js';
import { writeSection } from './page.js';
import { median, rounded, table } from './reports/figures.js';

const [PASSES, ROUNDS] = [7, 41];

/** The traits that hold in V8 on ARM. */
const ARM_TRAITS = ['simd', 'relaxedSimd', 'fastShuffles', 'fastPairShuffles', 'manyRegisters'];

function chosenOnArm(kernel) {
  const { builds, needs } = KERNELS[kernel];
  const needsOf = (build) => [...BUILDS[build].needs, ...(needs[build] ?? [])];
  return builds.find((build) => needsOf(build).every((trait) => ARM_TRAITS.includes(trait)));
}

/** The modules that an argument names: one file, or those builds of a kernel that `isWanted` accepts. */
function modulesOf(argument, isWanted) {
  const [kernel, build] = basename(argument).split('.');
  if (!Object.hasOwn(WORKLOADS, kernel))
    throw new Error(
      `There is no model of '${kernel}'. Choose from ${Object.keys(WORKLOADS).join(', ')}.`,
    );
  const moduleOf = (build, file) => ({
    ...WORKLOADS[kernel],
    kernel,
    build,
    run: runOf(kernel, file),
  });
  if (build) return [moduleOf(build, argument)];
  return KERNELS[kernel].builds
    .filter(isWanted)
    .map((build) => moduleOf(build, join(root, `wasm/${kernel}.${build}.wasm`)));
}

/** For each module, the instructions and each processor's cycles for one unit of work. */
async function predict(modules, { triple, emulatedNode, processors }) {
  const [command, results, waiting] = [emulatedNode(), [], modules.entries()];
  // The loops share one iterator, so each takes the next module that none has begun.
  async function work() {
    for (const [i, { run, units }] of waiting) {
      const instructions = await disassemble(triple, await trace(command, run));
      const cycles = [];
      for (const one of processors)
        cycles.push((await predictCycles(triple, one, instructions)) / units);
      results[i] = { instructions: instructions.length / units, cycles };
    }
  }
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  return results;
}

function medianCycles({ run, units }) {
  const args = ['--no-liftoff', RUNNER, JSON.stringify(run), `${ROUNDS}`];
  return median(JSON.parse(execFileSync(runtime('Node 24'), args))) / units;
}

/** Each module's best pass. A model assumes a whole core, and a virtual machine often shares one. */
function measureCycles(modules) {
  const passes = Array.from({ length: PASSES }, () => modules.map(medianCycles));
  return modules.map((_, i) => Math.min(...passes.map((pass) => pass[i])));
}

const versionOf = ([program, ...args]) =>
  execFileSync(program, [...args, '--version'], { encoding: 'utf8' })
    .trim()
    .replace('v', '');

const titleOf = ({ title, unit }) => `${title}, for a ${unit}`;

async function armReport(modules) {
  const rows = (await predict(modules, ARM)).map(({ instructions, cycles }, i) => {
    const { kernel, build } = modules[i];
    const name = build === chosenOnArm(kernel) ? `**\`${build}\`**` : `\`${build}\``;
    const title = kernel === modules[i - 1]?.kernel ? '' : titleOf(modules[i]);
    return [title, name, ...[instructions, ...cycles].map(rounded)];
  });
  const header = [
    'predicted cycles',
    'build',
    'instructions',
    ...ARM.processors.map(({ title }) => title),
  ];
  const tools = `llvm-mca ${LLVM}, for the code of Node ${versionOf(ARM.emulatedNode())}`;
  return [
    table(header, rows),
    `*Predicted at ${describeCommit()} by ${tools}. Nothing here is measured.*`,
  ];
}

async function x86Report(modules) {
  const measured = measureCycles(modules);
  const machine = x86(await hostCpu());
  const predictions = await predict(modules, machine);
  const errors = predictions.map(({ cycles }, i) => cycles.map((one) => one / measured[i] - 1));
  const percent = (error) => `${Math.round(100 * error)}%`;
  const rows = modules.map((module, i) => [
    module.kernel === modules[i - 1]?.kernel ? '' : titleOf(module),
    `\`${module.build}\``,
    rounded(measured[i]),
    ...predictions[i].cycles.flatMap((one, j) => [rounded(one), percent(errors[i][j])]),
  ]);
  const sizes = machine.processors.map((_, j) => errors.map((row) => Math.abs(row[j])));
  const summary = (title, of) => [title, '', '', ...sizes.flatMap((all) => ['', percent(of(all))])];
  const header = machine.processors.flatMap(({ title }) => [`predicted: ${title}`, 'error']);
  const tools = `Node ${versionOf([runtime('Node 24')])}; llvm-mca ${LLVM}`;
  return [
    table(
      ['cycles', 'build', 'measured', ...header],
      [
        ...rows,
        summary('Median error', median),
        summary('Largest error', (all) => Math.max(...all)),
      ],
    ),
    `*Measured at ${describeCommit()} on ${describeMachine()}; ${tools}.*`,
  ];
}

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { x86: { type: 'boolean' }, write: { type: 'boolean' } },
});
if (flags.write && positionals.length > 0)
  throw new Error('--write replaces a whole table, so it cannot go with names.');

const isWanted = (build) => !flags.x86 || build === 'simd' || build === 'scalar';
const names = positionals.length > 0 ? positionals : Object.keys(WORKLOADS);
const modules = names.flatMap((name) => modulesOf(name, isWanted));
const text = (await (flags.x86 ? x86Report : armReport)(modules)).join('\n\n');
console.log(text);
if (flags.write) writeSection(flags.x86 ? 'model-check' : 'predicted', text);
