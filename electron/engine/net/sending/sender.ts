import type { Endpoint } from '../addresses.ts';
import { loadLibc } from '../libc.ts';
import { DgramSocket } from './dgram-socket.ts';
import { NativeSendingSocket } from './native-socket.ts';
import { Outbox } from './outbox.ts';

export interface Target extends Endpoint {
  dscp: number;
}

export interface SocketPlan {
  targets: Target[];
  ttl: number;
  /** What to bind: an interface's address, or 0.0.0.0. */
  localAddress: string;
  /** The address of the interface that multicast leaves by. */
  multicastInterface: string;
}

export type RefusalHandler = (code: string, target: number, length: number) => void;

/** It is never connected: a connected socket loses every second datagram to a closed port. */
export interface SendingSocket {
  readonly port: number;
  /** Datagrams are waiting for the event loop to turn. */
  readonly congested: boolean;
  deliver(outbox: Outbox): void;
  close(): Promise<void>;
}

/** Sends whatever is put in its outbox, and keeps count. A datagram that the system refuses does not hold up the next. */
export class Sender {
  datagrams = 0;
  bytes = 0;
  unsent = 0;
  lastRefusal: { code: string; target: Target } | null = null;
  readonly outbox: Outbox;
  readonly socket: SendingSocket;

  private constructor(socket: SendingSocket) {
    this.socket = socket;
    this.outbox = new Outbox((outbox) => {
      this.datagrams += outbox.count;
      this.bytes += outbox.bounds[outbox.count];
      socket.deliver(outbox);
    });
  }

  /** Sends in batches through `libc`, or else through node:dgram, which cannot mark packets. */
  static async open(plan: SocketPlan, libc = loadLibc()): Promise<Sender> {
    const onRefusal: RefusalHandler = (code, target, length) => {
      sender.datagrams--;
      sender.bytes -= length;
      sender.unsent++;
      sender.lastRefusal = { code, target: plan.targets[target] };
    };
    const socket = libc ? new NativeSendingSocket(libc, plan, onRefusal) : await DgramSocket.open(plan, onRefusal);
    const sender = new Sender(socket);
    return sender;
  }
}
