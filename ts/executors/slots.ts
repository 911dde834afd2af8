/** Lets only so many pieces of work run at a time. Of those that wait, the lowest rank goes first. */
export class Slots {
  private readonly waiting: { rank: number; start: () => void }[] = [];

  constructor(private free: number) {}

  async run<T>(rank: number, work: () => Promise<T>): Promise<T> {
    await new Promise<void>((start) => {
      this.waiting.push({ rank, start });
      this.handOut();
    });
    try {
      return await work();
    } finally {
      this.free++;
      this.handOut();
    }
  }

  /** It waits a turn, so that whoever has just finished can ask again first. */
  private handOut(): void {
    setImmediate(() => {
      const next = this.waiting.sort((a, b) => a.rank - b.rank).splice(0, this.free);
      this.free -= next.length;
      for (const { start } of next) start();
    });
  }
}
