import { setTimeout as delay } from "node:timers/promises";
import { DumpmillError, throwIfAborted } from "../../errors.js";
import { version } from "../../package.js";

const FIRST_BACKOFF_MS = 250;
const LONGEST_BACKOFF_MS = 60_000;
/** A server that has refused for longer than this is not going to relent. */
const LONGEST_PAUSE_MS = 60 * 60_000;

export interface ClientOptions {
  contact?: string;
  /** Failures in a row, with no byte gained, after which a request gives up. */
  retries: number;
  signal: AbortSignal;
  onNotice?: (notice: string) => void;
}

/** A failure that may pass. */
export class Passing extends Error {}

export function downloadError(file: string, reason: string, remedy?: string): DumpmillError {
  return new DumpmillError({ code: "DOWNLOAD", file, reason, remedy });
}

/** Makes requests as Wikimedia asks: it says who is calling, and waits when it is told to. */
export class Client {
  /** A server's request for a pause holds for all connections. */
  private pausedUntil = 0;

  constructor(private readonly options: ClientOptions) {}

  /** A page, or nothing if the server has none. */
  text(url: string): Promise<string | undefined> {
    return this.persist(url, async () => (await this.request(url))?.text());
  }

  /** One request, for the bytes from `offset` on. There is nothing if the server has no such file. */
  async request(url: string, offset = 0): Promise<Response | undefined> {
    const { contact = "no contact given", signal } = this.options;
    while (this.pausedUntil > Date.now()) await delay(this.pausedUntil - Date.now(), undefined, { signal });
    const headers = {
      "User-Agent": `dumpmill/${version} (${contact}) node/${process.versions.node}`,
      "Accept-Encoding": "identity",
      ...(offset > 0 && { Range: `bytes=${offset}-` }),
    };
    const response = await fetch(url, { headers, signal });
    if (response.ok || response.status === 416) return response;
    await response.body?.cancel();
    if (response.status === 404) return undefined;
    const answer = `the server answered ${response.status} ${response.statusText}`.trim();
    if (response.status === 403)
      throw downloadError(url, answer, "Say how to reach you with --contact, or try a --mirror.");
    if (response.status < 500 && ![408, 429].includes(response.status)) throw downloadError(url, answer);
    this.pause(url, answer, response.headers.get("Retry-After"));
    throw new Passing(answer);
  }

  /** Tries `attempt` until it succeeds. Whenever `gained` has grown, the count of failures starts again. */
  async persist<T>(url: string, attempt: () => Promise<T>, gained: () => number = () => 0): Promise<T> {
    const { retries, signal } = this.options;
    for (let failures = 0, most = gained(); ; failures++) {
      try {
        return await attempt();
      } catch (error) {
        throwIfAborted(signal);
        // fetch reports every failure of the network as a TypeError with a cause.
        const isPassing =
          error instanceof Passing || (error instanceof TypeError && error.cause !== undefined);
        if (!isPassing) throw error;
        if (gained() > most) [failures, most] = [0, gained()];
        if (failures >= retries) {
          const { message, code } = (error.cause ?? error) as NodeJS.ErrnoException;
          throw downloadError(
            url,
            `gave up after ${failures + 1} tries (${message || code})`,
            "The same command resumes the download.",
          );
        }
        this.pausedUntil = Math.max(
          this.pausedUntil,
          Date.now() + Math.min(LONGEST_BACKOFF_MS, FIRST_BACKOFF_MS * 2 ** failures),
        );
      }
    }
  }

  private pause(url: string, answer: string, retryAfter: string | null): void {
    const until = /^\d+$/.test(retryAfter ?? "")
      ? Date.now() + 1000 * Number(retryAfter)
      : Date.parse(retryAfter ?? "");
    if (!(until > Date.now())) return;
    const wait = `${answer}, and asks for a pause of ${Math.ceil((until - Date.now()) / 1000)} s`;
    if (until - Date.now() > LONGEST_PAUSE_MS)
      throw downloadError(url, wait, "Run the same command later, or try a --mirror.");
    this.options.onNotice?.(`waiting: ${wait}`);
    this.pausedUntil = Math.max(this.pausedUntil, until);
  }
}
