// The library for Node also serves Deno and Bun, which have Node's modules but not all that is behind them.

interface Runtimes {
  readonly Bun?: {
    readonly semver: { satisfies(version: string, range: string): boolean };
    file(fd: number): { stream(): ReadableStream<Uint8Array> };
  };
  readonly Deno?: {
    readonly permissions: { querySync(descriptor: object): { readonly state: string } };
  };
}

export const bun = () => (globalThis as Runtimes).Bun;
export const deno = () => (globalThis as Runtimes).Deno;
