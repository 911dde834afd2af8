/** What went wrong, in a form that stays the same between releases. docs/api.md explains each. */
export type ErrorCode =
  | "USAGE"
  | "NOT_FOUND"
  | "WRONG_FORMAT"
  | "DAMAGED_INPUT"
  | "TRUNCATED_INPUT"
  | "RECORD_TOO_LARGE"
  | "NEWER_FORMAT"
  | "EMPTY_RESULT"
  | "MEMORY_BUDGET"
  | "OUTPUT_EXISTS"
  | "OUTPUT_LOCKED"
  | "DISK_FULL"
  | "IO"
  | "CLUSTER"
  | "DOWNLOAD"
  | "NO_BINARY"
  | "ABORTED"
  | "INTERNAL";

/** A failure, or a piece of input that was skipped. */
export interface Fault {
  code: ErrorCode;
  /** A lower-case phrase with no full stop. */
  reason: string;
  file?: string;
  /** The place in the file, such as `line 12`. */
  position?: string;
  /** What to do, in whole sentences. */
  remedy?: string;
}

/** The fault on one line, without its remedy. */
export function describeFault({ file, position, reason }: Fault): string {
  return [file, position, reason].filter(Boolean).join(": ");
}

/** What every function of the API throws. */
export class DumpmillError extends Error implements Fault {
  override readonly name = "DumpmillError";
  readonly code: ErrorCode;
  readonly reason: string;
  readonly file?: string;
  readonly position?: string;
  readonly remedy?: string;

  constructor(fault: Fault, options?: ErrorOptions) {
    super([describeFault(fault), fault.remedy].filter(Boolean).join("\n"), options);
    this.code = fault.code;
    this.reason = fault.reason;
    this.file = fault.file;
    this.position = fault.position;
    this.remedy = fault.remedy;
  }

  /** The same error, with one more sentence in its remedy. */
  adding(sentence: string): DumpmillError {
    const { code, reason, file, position, cause } = this;
    const remedy = [this.remedy, sentence].filter(Boolean).join("\n");
    return new DumpmillError({ code, reason, file, position, remedy }, { cause });
  }
}

export function usageError(reason: string, remedy?: string): DumpmillError {
  return new DumpmillError({ code: "USAGE", reason, remedy });
}

/** The code of a failed system call, such as `ENOENT`. */
export function systemCode(error: unknown): string | undefined {
  return error instanceof Error && "syscall" in error ? (error as NodeJS.ErrnoException).code : undefined;
}

/** Gives any thrown value a stable code. */
export function toDumpmillError(error: unknown): DumpmillError {
  if (error instanceof DumpmillError) return error;
  const { message = String(error), path: file } = (error ?? {}) as Partial<NodeJS.ErrnoException>;
  // The binding puts its faults in the message, as JSON.
  if (message.startsWith('{"code":')) return new DumpmillError(JSON.parse(message) as Fault);
  const wrap = (fault: Fault): DumpmillError => new DumpmillError({ file, ...fault }, { cause: error });
  const reason = message.replace(/^E[A-Z]+: (.*?), \w+(?: '.*)?$/s, "$1");
  switch (systemCode(error)) {
    case undefined:
      return wrap({ code: "INTERNAL", reason, remedy: "This is a fault in dumpmill: please report it." });
    case "ENOENT":
      return wrap({ code: "NOT_FOUND", reason: "no such file or folder" });
    case "ENOSPC":
    case "EDQUOT":
    case "EFBIG":
      return wrap({ code: "DISK_FULL", reason, remedy: "Free some space and run the same command again." });
    default:
      return wrap({ code: "IO", reason });
  }
}

/** For `catch`: throws what was caught as a `DumpmillError`. */
export function rethrow(error: unknown): never {
  throw toDumpmillError(error);
}

/** For `catch`: a missing file gives `undefined`, and any other failure stands. */
export function ifMissing(error: unknown): undefined {
  if (systemCode(error) !== "ENOENT") throw error;
}

export function throwIfAborted(signal: AbortSignal | undefined): void {
  if (signal?.aborted)
    throw new DumpmillError({ code: "ABORTED", reason: "interrupted" }, { cause: signal.reason });
}
