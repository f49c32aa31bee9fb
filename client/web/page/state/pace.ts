/** Returns a function that has `work` run after `ms`, once for all the calls that come meanwhile and never twice at once. */
export function batched(work: () => unknown, ms = 16): () => void {
  let isDue = false;
  let running: unknown;
  async function run() {
    await running;
    isDue = false;
    running = work();
  }
  return () => {
    if (!isDue) setTimeout(run, ms);
    isDue = true;
  };
}
