/** Returns a function that does `work` once for each key, and answers with the same promise from then on. */
export function remembering<Value>() {
  const known = new Map<string, Promise<Value>>();
  return (key: unknown[], work: () => Promise<Value>): Promise<Value> => {
    const text = JSON.stringify(key);
    const value = known.get(text) ?? work();
    known.set(text, value);
    return value;
  };
}
