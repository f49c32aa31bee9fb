/** `Promise.all` that rejects only once all have ended, so that nothing still works on files that the caller moves on from. */
export async function allEnded<const Work extends readonly unknown[]>(work: Work) {
  await Promise.allSettled(work);
  return Promise.all(work);
}
