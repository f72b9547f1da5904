interface Link<Item> {
  readonly item: Item;
  previous: Link<Item>;
  next: Link<Item>;
}

/** Items in order. Adding one at the end, or removing any, takes the same time at any length. An array's `shift` does not. */
export class Queue<Item> {
  size = 0;
  /** Stands before the first link and after the last. */
  readonly #ends = {} as Link<Item>;

  constructor() {
    this.#ends.previous = this.#ends.next = this.#ends;
  }

  get first(): Item | undefined {
    return this.#ends.next.item;
  }

  /**
   * Adds an item at the end, or before the first item for which `isAheadOf` is true. Returns a function that
   * removes it, to be called once.
   */
  add(item: Item, isAheadOf?: (other: Item) => boolean): () => void {
    let next = isAheadOf ? this.#ends.next : this.#ends;
    while (next !== this.#ends && !isAheadOf?.(next.item)) next = next.next;
    const link = { item, previous: next.previous, next };
    next.previous = link.previous.next = link;
    this.size++;
    return () => {
      link.previous.next = link.next;
      link.next.previous = link.previous;
      this.size--;
    };
  }

  /** Removes the first item, and gives it. */
  shift(): Item | undefined {
    const { item, next } = this.#ends.next;
    if (this.size === 0) return undefined;
    this.#ends.next = next;
    next.previous = this.#ends;
    this.size--;
    return item;
  }

  /** The first items, at most `count` of them. */
  peek(count: number): Item[] {
    const items = [];
    for (let link = this.#ends.next; link !== this.#ends && items.length < count; link = link.next)
      items.push(link.item);
    return items;
  }
}

/** Lets one side of a queue wait for the other. */
export class Wake {
  #resolve: (() => void) | undefined;
  readonly wake = () => this.#resolve?.();

  next(): Promise<void> {
    return new Promise((resolve) => {
      this.#resolve = resolve;
    });
  }
}
