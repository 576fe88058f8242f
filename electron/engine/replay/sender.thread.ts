import { createRequire } from 'node:module';
import { workerData, type MessagePort } from 'node:worker_threads';
import type * as Koffi from 'koffi';
import type { ClockCommand } from '../../../native-schema/api/transmit.ts';
import { codeOf, messageOf } from '../errors.ts';
import { formatEndpoint } from '../net/addresses.ts';
import { Sender } from '../net/sending/sender.ts';
import { serveParent } from '../threads/parent.ts';
import { takePrecedence } from '../threads/priority.ts';
import { PortFeed } from './feed/port.ts';
import { describeRefusal } from './sending/refusals.ts';
import { Router } from './playing/router.ts';
import { SendingLoop, type SenderReport, type SenderSetup } from './sending/sending-loop.ts';

export interface SenderParent {
  onReport(report: SenderReport): void;
}

/** Windows ticks every 15.6 ms unless a program asks for better. If it does not agree, the sleeper spins for longer. */
function askForFineTimers(): void {
  try {
    const koffi = createRequire(import.meta.url)('koffi') as typeof Koffi;
    koffi.load('winmm.dll').func('unsigned int __stdcall timeBeginPeriod(unsigned int)')(1);
  } catch {
    return;
  }
}

let loop: SendingLoop;

const functions = {
  /** Returns the port that it will send from. */
  async open(setup: SenderSetup): Promise<number> {
    takePrecedence();
    if (process.platform === 'win32') askForFineTimers();
    const router = new Router(setup.plan.routes);
    const sender = await Sender.open({ ...setup.plan, targets: router.targets }).catch((error: unknown) => {
      throw new Error(describeRefusal(codeOf(error) || messageOf(error), formatEndpoint(router.targets[0])));
    });
    loop = new SendingLoop(setup, router, sender, new PortFeed(workerData as MessagePort));
    return sender.socket.port;
  },
  run: (): Promise<SenderReport> => loop.run((report) => void parent.onReport.asEvent(report)),
  begin: (): void => loop.begin(),
  command: (command: ClockCommand): void => loop.commanded().command(command),
  step: (direction: 1 | -1): void => loop.commanded().step(direction),
  setFilter: (text: string): void => loop.commanded().setFilter(text),
  stop: (): void => loop.stop(),
  abandon: (): void => loop.abandon(),
};

export type SenderThread = typeof functions;
const parent = serveParent<SenderParent>(functions);
