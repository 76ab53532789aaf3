import { createReadStream, existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { InputError } from '@tranche/contracts';

const HEAD_BYTES = 4_096;

export interface OutputFile<Result> {
  readonly name: string;
  /** Found near the start of every such file. It tells an earlier result from a user's file of the same name. */
  readonly mark: RegExp;
  content(result: Result): string | Iterable<string | Uint8Array> | AsyncIterable<Uint8Array>;
}

/** A command's result files in a folder that may hold the user's own files too. */
export class OutputFolder<Result> {
  /** Refuses now, before a long run, what `write` would refuse. It creates nothing. */
  static async claim<Result>(path: string, files: readonly OutputFile<Result>[]): Promise<OutputFolder<Result>> {
    const folder = new OutputFolder(path, files);
    await folder.explained(() => folder.checkNames());
    return folder;
  }

  private constructor(
    readonly path: string,
    private readonly files: readonly OutputFile<Result>[],
  ) {}

  /** No file appears, and no earlier one is replaced, until all are written in full. */
  write(result: Result): Promise<void> {
    return this.explained(async () => {
      const contents = this.files.map((file) => file.content(result));
      await this.checkNames();
      await mkdir(this.path, { recursive: true });
      const draft = await mkdtemp(join(this.path, '.tranche-draft-'));
      try {
        for (const [index, { name }] of this.files.entries()) await writeFile(join(draft, name), contents[index]!);
        for (const { name } of this.files) await rename(join(draft, name), join(this.path, name));
      } finally {
        await rm(draft, { recursive: true });
      }
    });
  }

  private async checkNames(): Promise<void> {
    if (existsSync(this.path) && !existsSync(`${this.path}/.`))
      throw new InputError(`--out ${this.path} is a file; name a folder`);
    for (const { name, mark } of this.files) {
      const path = join(this.path, name);
      const head = existsSync(path) ? await text(createReadStream(path, { end: HEAD_BYTES })) : '';
      if (head !== '' && !mark.test(head))
        throw new InputError(
          `${path} is not an earlier result, and would be replaced; move it or choose another --out`,
        );
    }
  }

  private explained(work: () => Promise<void>): Promise<void> {
    return work().catch((error: NodeJS.ErrnoException) => {
      if (error.syscall === undefined) throw error;
      throw new InputError(`cannot write to ${this.path} (${error.message}); choose another --out`);
    });
  }
}
