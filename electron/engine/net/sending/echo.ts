import { loadLibc, SOL_SOCKET } from '../libc.ts';

const SO_ATTACH_FILTER = 26;

// Classic BPF. On a UDP socket, offset 0 is the UDP header, and the IP header lies at a special negative offset.
const LOAD_HALF = 0x28;
const LOAD_WORD = 0x20;
const JUMP_IF_EQUAL = 0x15;
const RETURN = 0x06;
const SOURCE_PORT = 0;
const SOURCE_ADDRESS = -0x100000 + 12;
const KEEP = -1;
const DROP = 0;

/** `struct sock_filter`, as two words. A jump gives the instructions to skip if equal, and if not. */
const instruction = (code: number, operand: number, ifSo = 0, ifNot = 0): number[] => [
  code | (ifSo << 16) | (ifNot << 24),
  operand,
];

/** Has Linux drop the echo of our own sending before it wakes a listener. If it will not, that costs only time. */
export function dropOwnTraffic(descriptors: readonly number[], addresses: readonly number[], port: number): void {
  const libc = loadLibc();
  if (!libc) return;
  const program = Int32Array.from([
    ...instruction(LOAD_HALF, SOURCE_PORT),
    ...instruction(JUMP_IF_EQUAL, port, 0, addresses.length + 1),
    ...instruction(LOAD_WORD, SOURCE_ADDRESS),
    ...addresses.flatMap((address, index) => instruction(JUMP_IF_EQUAL, address, addresses.length - index)),
    ...instruction(RETURN, KEEP),
    ...instruction(RETURN, DROP),
  ]);
  // `struct sock_fprog`, with the program behind it, so that one reference keeps both in place during the call.
  const memory = new BigUint64Array(2 + program.length / 2);
  new Int32Array(memory.buffer, 16).set(program);
  memory.set([BigInt(program.length / 2), libc.addressOf(memory) + 16n]);
  for (const descriptor of descriptors) libc.setsockopt(descriptor, SOL_SOCKET, SO_ATTACH_FILTER, memory, 16);
}
