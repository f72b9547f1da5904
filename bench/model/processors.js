// The processors that are modelled, and the corrections that LLVM's models of two of them need.
import { armNode, runtime } from '../../scripts/programs.js';

const asItIs = (line) => line;

/**
 * Oryon's model has no timing for some integer loads. It also times a plain move, addition or XOR as
 * one with a shift, at two cycles. Each is replaced by a timed instruction on the same registers.
 */
const forOryon = (line) =>
  line
    .replace(/^\t(?:ldr|ldur|ldrb|ldurb)\t[wx](\d+), \[(\w+)(?:, #-?\d+)?\]$/, '\tldur\tx$1, [$2]')
    .replace(/^\tmov(\t[wx]\d+, [wx]\d+)$/, '\tadd$1, #0')
    .replace(/^\tldrb\t/, '\tldr\t')
    .replace(/^\t(?:add|sub|eor|and|orr|bic)(\t[wx]\d+, [wx]\d+, [wx]\d+)$/, '\tror$1');

/** Zen 5's model gives Zen 4's single cycle to a simple vector step, which there takes two. */
const forZen5 = (line) =>
  /^\tv(?:p(?!mul|insr|extr)|shufps)[^(]*$/.test(line)
    ? `# LLVM-MCA-LATENCY 2\n${line}\n# LLVM-MCA-LATENCY`
    : line;

const processor = (title, cpu, correct = asItIs) => ({ title, cpu, correct });

export const ARM = {
  triple: 'aarch64',
  emulatedNode: armNode,
  processors: [
    processor('Neoverse N1', 'neoverse-n1'),
    processor('V1', 'neoverse-v1'),
    processor('V2', 'neoverse-v2'),
    processor('Oryon', 'oryon-1', forOryon),
  ],
};

/** For checking the method. A model that needs correcting is given both with and without that. */
export const x86 = (cpu) => ({
  triple: 'x86_64',
  emulatedNode: () => ['qemu-x86_64', '-cpu', 'max', runtime('Node 24')],
  processors:
    cpu === 'znver5'
      ? [processor(`\`${cpu}\`, corrected`, cpu, forZen5), processor('uncorrected', cpu)]
      : [processor(`\`${cpu}\``, cpu)],
});
