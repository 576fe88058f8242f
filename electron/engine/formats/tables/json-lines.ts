import { JsonLines } from '../../../../native-schema/dis/display/json-line.ts';
import { PduCursor } from '../../../../native-schema/dis/framing.ts';
import type { Task } from '../../task.ts';
import type { Output } from '../output-file.ts';
import { readSource, type Source } from '../source.ts';
import { writeTextFile } from '../writing/text-file.ts';

/** Returns the number of lines. */
export function writeJsonLines(source: Source, output: Output, task: Task): Promise<number> {
  return writeTextFile(output, async (file) => {
    const json = new JsonLines(source.origin);
    let lines = 0;
    for await (const batch of readSource(source, task)) {
      for (const cursor = new PduCursor(batch); cursor.next(); lines++) {
        json.add(cursor);
        file.bytes(json.take());
      }
    }
    return lines;
  });
}
