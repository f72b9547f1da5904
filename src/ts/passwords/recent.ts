import { now } from '#platform';

/** A map that forgets an entry some time after it was last set, and the oldest when it is full. */
export class Recent<Value> {
  /** The oldest first. */
  readonly #entries = new Map<string, { readonly value: Value; readonly setAt: number }>();
  readonly #maxSize: number;
  readonly #lifetimeMs: number;

  constructor(maxSize: number, lifetimeMs: number) {
    this.#maxSize = maxSize;
    this.#lifetimeMs = lifetimeMs;
  }

  set(key: string, value: Value): void {
    this.#entries.delete(key);
    this.#entries.set(key, { value, setAt: now() });
    this.#forgetOld();
  }

  get(key: string): Value | undefined {
    this.#forgetOld();
    return this.#entries.get(key)?.value;
  }

  values(): Value[] {
    this.#forgetOld();
    return [...this.#entries.values()].map(({ value }) => value);
  }

  #forgetOld(): void {
    for (const [key, { setAt }] of this.#entries) {
      if (this.#entries.size <= this.#maxSize && now() - setAt < this.#lifetimeMs) return;
      this.#entries.delete(key);
    }
  }
}
