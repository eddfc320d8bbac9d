export interface Slots {
  take(): Promise<void>;
  give(): void;
}

/** At most `size` holders at once, first come, first served. */
export function slots(size: number): Slots {
  let free = size;
  const waiting: (() => void)[] = [];
  return {
    async take() {
      if (free > 0) free -= 1;
      else await new Promise<void>((resolve) => waiting.push(resolve));
    },
    give() {
      const next = waiting.shift();
      if (next) next();
      else free += 1;
    },
  };
}
