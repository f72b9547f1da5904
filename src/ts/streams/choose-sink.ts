// Which threads hash the bytes that the calling thread reads.
import { PoolSink } from './pipeline/pool-sink.js';
import { directSink, type Sink } from './pump/pump.js';
import type { Targets } from './targets.js';

/** The calling thread hashes this much of a stream itself, which is quicker than starting a worker. */
const DIRECT_STREAM_BYTES = 0x80_0000;

/**
 * The kernels' hashes go to the workers after `direct` bytes. The platform's hashes cannot move, so
 * they take all the input on this thread.
 */
export function sinkFor(call: string, { states, platformHashes }: Targets, direct: number): Sink {
  const sink =
    states.length > 0 && direct < Infinity
      ? new PoolSink(call, states, direct)
      : directSink(states);
  if (platformHashes.length === 0) return sink;
  return {
    write(input) {
      const taken = sink.write(input);
      for (const onPlatform of platformHashes) onPlatform.update(input.subarray(0, taken));
      return taken;
    },
    drain: async () => sink.drain?.(),
    end: async () => sink.end?.(),
    close: () => sink.close?.(),
  };
}

/** In a stream, only a tree gets faster on the workers. Several stay on this thread, where they keep in step. */
export function streamSink(call: string, targets: Targets, size: number | undefined): Sink {
  targets.preferPlatform(size);
  const [first, second] = targets.states;
  const isLoneTree = !second && first?.spec.isTree?.(first.config.values);
  return sinkFor(call, targets, isLoneTree ? DIRECT_STREAM_BYTES : Infinity);
}
