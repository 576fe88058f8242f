export const OUTBOX_DATAGRAMS = 128;
const LARGEST_DATAGRAM = 65_535;
const OUTBOX_BYTES = 2 * LARGEST_DATAGRAM;

/** Where datagrams are put together, so that they can leave in one system call. Its memory never moves. */
export class Outbox {
  readonly bytes = new Uint8Array(OUTBOX_BYTES);
  readonly view = new DataView(this.bytes.buffer);
  /** Datagram `i` lies from `bounds[i]` up to `bounds[i + 1]`. */
  readonly bounds = new Uint32Array(OUTBOX_DATAGRAMS + 1);
  /** Indexes into the sender's targets. */
  readonly targets = new Uint16Array(OUTBOX_DATAGRAMS);
  count = 0;
  readonly #deliver: (outbox: Outbox) => void;

  constructor(deliver: (outbox: Outbox) => void) {
    this.#deliver = deliver;
  }

  /** Starts an empty datagram, with room to grow to the largest size. */
  open(target: number): void {
    if (this.count === OUTBOX_DATAGRAMS || this.bounds[this.count] + LARGEST_DATAGRAM > OUTBOX_BYTES) this.flush();
    this.targets[this.count++] = target;
    this.bounds[this.count] = this.bounds[this.count - 1];
  }

  /** Copies bytes to the end of the open datagram, and returns where they start. */
  append(source: DataView, offset: number, length: number): number {
    const { view } = this;
    const start = this.bounds[this.count];
    let done = 0;
    // A typed array's `set` would need a subarray for each datagram.
    for (; done + 4 <= length; done += 4) view.setInt32(start + done, source.getInt32(offset + done, true), true);
    for (; done < length; done++) view.setUint8(start + done, source.getUint8(offset + done));
    this.bounds[this.count] = start + length;
    return start;
  }

  flush(): void {
    if (this.count > 0) this.#deliver(this);
    this.count = 0;
  }
}
