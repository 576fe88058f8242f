// Shares a long run of jobs among threads, and gives the results in order.
import {
  isMarkedAsUntransferable,
  MessageChannel,
  receiveMessageOnPort,
  workerData,
  type MessagePort,
} from 'node:worker_threads';
import { serveParent } from '../threads/parent.ts';
import { startThread, type Thread } from '../threads/thread.ts';

/** More would outrun any disk. */
const MOST_THREADS = 4;

interface JobFunctions {
  run(job: unknown): void;
}

/** Inside a thread. The buffers of the typed arrays among a result's properties are handed over. */
export function serveJobs(work: (job: never) => object | null): void {
  const functions: JobFunctions = {
    run(job) {
      const result = work(job as never);
      const arrays = Object.values(result ?? {}).filter((value) => ArrayBuffer.isView(value));
      // Small buffers may lie in Node's pool, and have to be copied.
      const buffers = arrays
        .map(({ buffer }) => buffer as ArrayBuffer)
        .filter((each) => !isMarkedAsUntransferable(each));
      // An answer would be copied whole, so the result goes by a port of its own.
      (workerData as MessagePort).postMessage(result, [...new Set(buffers)]);
    },
  };
  serveParent(functions);
}

class JobThread<Result> {
  readonly #results = new MessageChannel();
  readonly #thread: Thread<JobFunctions>;

  constructor(name: string) {
    const { port2 } = this.#results;
    this.#thread = startThread(name, { data: port2, ports: [port2] });
  }

  async run(job: unknown): Promise<Result> {
    await this.#thread.call.run(job);
    return receiveMessageOnPort(this.#results.port1)?.message as Result;
  }

  stop(): Promise<void> {
    this.#results.port1.close();
    return this.#thread.stop();
  }
}

/** `name` is that of a thread which calls `serveJobs` with a `Work`. */
export async function* inThreads<Work extends (job: never) => unknown>(
  name: string,
  count: number,
  jobs: AsyncIterable<Parameters<Work>[0]> | Iterable<Parameters<Work>[0]>,
): AsyncGenerator<ReturnType<Work>> {
  const length = Math.max(1, Math.min(MOST_THREADS, count));
  const threads = Array.from({ length }, () => new JobThread<ReturnType<Work>>(name));
  const results: Promise<ReturnType<Work>>[] = [];
  let started = 0;
  try {
    for await (const job of jobs) {
      const result = threads[started++ % length].run(job);
      // A failure is met where the result is awaited, or not at all if the work has been given up.
      result.catch(() => undefined);
      results.push(result);
      // Each thread has its next job waiting.
      for (const oldest of results.splice(0, results.length + 1 - 2 * length)) yield await oldest;
    }
    for (const result of results) yield await result;
  } finally {
    await Promise.all(threads.map((thread) => thread.stop()));
  }
}
