import { createHash, type Hash } from "node:crypto";
import { createReadStream } from "node:fs";
import { open, rename, rm, stat } from "node:fs/promises";
import { DumpmillError, ifMissing } from "../../errors.js";
import type { RemoteFile } from "./catalog.js";
import { type Client, downloadError, Passing } from "./client.js";

/** One file on its way to `path`. It stands at `path.part` until its checksum holds. */
export class Download {
  /** Bytes that are on disk. */
  held = 0;
  /** The whole file's size, once it is known. */
  bytes: number | undefined;
  private hash: Hash;
  private readonly part: string;

  constructor(
    readonly file: RemoteFile,
    readonly path: string,
    private readonly signal: AbortSignal,
  ) {
    this.bytes = file.bytes;
    this.hash = createHash(file.checksum.algorithm);
    this.part = `${path}.part`;
  }

  /** Says whether anything had to be downloaded. */
  async run(client: Client, force: boolean): Promise<boolean> {
    if (await this.takeUp(this.path)) {
      if (this.isIntact()) return false;
      if (!force) {
        const reason = "a file of this name exists, but its checksum is not the server's";
        throw new DumpmillError({
          code: "OUTPUT_EXISTS",
          file: this.path,
          reason,
          remedy: "Pass --force to replace it.",
        });
      }
    }
    const isResumed = await this.takeUp(this.part);
    const complete = (): Promise<void> =>
      client.persist(
        this.file.url,
        () => this.receive(client),
        () => this.held,
      );
    if (!this.isIntact()) await complete();
    // What an earlier run left may have been the damaged part.
    if (isResumed && !this.isIntact()) await this.discard().then(complete);
    if (!this.isIntact()) {
      await this.discard();
      throw downloadError(
        this.file.url,
        `the download does not match its ${this.file.checksum.algorithm} checksum`,
        "Try again, or use another --mirror.",
      );
    }
    await rename(this.part, this.path);
    return true;
  }

  private isIntact(): boolean {
    const matches = this.hash.copy().digest("hex") === this.file.checksum.hex;
    if (matches) this.bytes = this.held;
    return matches;
  }

  /** Starts from the bytes at `path`, and says whether there is such a file. */
  private async takeUp(path: string): Promise<boolean> {
    [this.held, this.hash] = [0, createHash(this.file.checksum.algorithm)];
    if (!(await stat(path).catch(ifMissing))) return false;
    for await (const bytes of createReadStream(path, { signal: this.signal, highWaterMark: 1 << 20 }))
      this.count(bytes as Buffer);
    return true;
  }

  private async discard(): Promise<void> {
    await rm(this.part, { force: true });
    await this.takeUp(this.part);
  }

  private count(bytes: Uint8Array): void {
    this.hash.update(bytes);
    this.held += bytes.length;
  }

  private async receive(client: Client): Promise<void> {
    const { url } = this.file;
    const response = await client.request(url, this.held);
    if (!response)
      throw downloadError(
        url,
        "the server lists this file, but does not have it",
        "Try an earlier --date, or another --mirror.",
      );
    if (response.status === 416) return response.body?.cancel();
    const start =
      response.status === 206 ? Number(/\d+/.exec(response.headers.get("Content-Range") ?? "")) : 0;
    // A server that cannot resume sends the whole file again.
    if (start !== this.held) await this.discard();
    if (start !== this.held) {
      await response.body?.cancel();
      throw new Passing("the server sent another range than the one asked for");
    }
    const length = response.headers.get("Content-Length");
    if (length !== null) this.bytes ??= start + Number(length);

    const output = await open(this.part, "a");
    try {
      for await (const bytes of response.body ?? []) {
        await output.appendFile(bytes as Uint8Array);
        this.count(bytes as Uint8Array);
        if (this.held > (this.bytes ?? Infinity)) return;
      }
      await output.datasync();
    } finally {
      await output.close();
    }
    // With no length of its own, a response that breaks off looks complete.
    if (length === null && this.held < (this.bytes ?? 0)) throw new Passing("the connection closed early");
  }
}
