import { sha256 } from 'hashlanes';
import { onTestFinished, vi } from 'vitest';

/** Returns a function that counts the buffers made since, other than `kept`, that are not all zeros. */
export function watchBuffers() {
  sha256.create(); // It takes any buffer that an ended hasher has left for the next.
  const made = [];
  const construct = (target, args) => made[made.push(new target(...args)) - 1];
  vi.stubGlobal('ArrayBuffer', new Proxy(ArrayBuffer, { construct }));
  onTestFinished(vi.unstubAllGlobals);
  return () =>
    made.filter(
      (buffer) =>
        buffer.byteLength > 0 && !Buffer.from(buffer).equals(Buffer.alloc(buffer.byteLength)),
    ).length;
}
