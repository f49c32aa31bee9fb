import type { ComponentChildren } from "preact";

interface Props<Value> {
  options: [value: Value, label: ComponentChildren][];
  chosen: Value;
  choose(value: Value): unknown;
}

/** A choice among a few, all of which are in sight. */
export function Segments<Value>({ options, chosen, choose }: Props<Value>) {
  return (
    <div class="segments">
      {options.map(([value, label]) => (
        <button type="button" key={`${value}`} aria-pressed={value === chosen} onClick={() => choose(value)}>
          {label}
        </button>
      ))}
    </div>
  );
}
