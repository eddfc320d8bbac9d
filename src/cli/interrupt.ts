/** Aborts on Ctrl-C or a request to terminate, so that work is checkpointed. A second Ctrl-C ends Surety at once. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => controller.abort());
  return controller.signal;
}
