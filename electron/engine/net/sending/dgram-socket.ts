import { createSocket, type Socket } from 'node:dgram';
import { once } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import { codeOf } from '../../errors.ts';
import type { Outbox } from './outbox.ts';
import type { RefusalHandler, SendingSocket, SocketPlan } from './sender.ts';

/** macOS refuses a datagram that is larger than the send buffer, which starts at 9 KiB. */
const SEND_BUFFER_BYTES = 2 ** 20;

export class DgramSocket implements SendingSocket {
  readonly port: number;
  readonly #socket: Socket;
  readonly #plan: SocketPlan;
  readonly #onRefusal: RefusalHandler;

  private constructor(socket: Socket, plan: SocketPlan, onRefusal: RefusalHandler) {
    this.port = socket.address().port;
    this.#socket = socket;
    this.#plan = plan;
    this.#onRefusal = onRefusal;
  }

  static async open(plan: SocketPlan, onRefusal: RefusalHandler): Promise<DgramSocket> {
    const socket = createSocket({
      type: 'udp4',
      sendBufferSize: SEND_BUFFER_BYTES,
      // Node's own lookup makes every send wait for the event loop.
      lookup: (address, _options, found) => found(null, address, 4),
    });
    try {
      const bound = once(socket, 'listening');
      socket.bind(0, plan.localAddress);
      await bound;
      socket.setBroadcast(true);
      socket.setTTL(plan.ttl);
      socket.setMulticastTTL(plan.ttl);
      socket.setMulticastInterface(plan.multicastInterface);
      return new DgramSocket(socket, plan, onRefusal);
    } catch (error) {
      socket.close();
      throw error;
    }
  }

  get congested(): boolean {
    return this.#socket.getSendQueueCount() > 0;
  }

  deliver({ bytes, bounds, targets, count }: Outbox): void {
    // A send that has to queue keeps using its buffer.
    const copy = Buffer.from(bytes.subarray(0, bounds[count]));
    for (let index = 0; index < count; index++) {
      const target = targets[index];
      const length = bounds[index + 1] - bounds[index];
      const { address, port } = this.#plan.targets[target];
      this.#socket.send(copy, bounds[index], length, port, address, (error) => {
        if (error) this.#onRefusal(codeOf(error), target, length);
      });
    }
  }

  async close(): Promise<void> {
    do await setImmediate();
    while (this.congested);
    await this.#socket[Symbol.asyncDispose]();
  }
}
