export interface Slots {
  /** False when the signal ended the wait, and no slot was taken. */
  take(signal?: AbortSignal): Promise<boolean>;
  give(): void;
}

/** At most `size` holders at once, first come, first served. */
export function slots(size: number): Slots {
  let free = size;
  const waiting = new Set<(taken: boolean) => void>();
  return {
    async take(signal) {
      if (signal?.aborted) return false;
      if (free > 0) {
        free -= 1;
        return true;
      }
      return new Promise((resolve) => {
        const leave = () => settle(false);
        const settle = (taken: boolean) => {
          waiting.delete(settle);
          signal?.removeEventListener('abort', leave);
          resolve(taken);
        };
        waiting.add(settle);
        signal?.addEventListener('abort', leave);
      });
    },
    give() {
      const [next] = waiting;
      if (next) next(true);
      else free += 1;
    },
  };
}
