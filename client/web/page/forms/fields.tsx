import type { Signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { call } from "../link/daemon.ts";
import { useAnswer } from "../state/answer.ts";
import type { Form } from "./choices.ts";

type Named<Value> = { [Name in keyof Form]: Form[Name] extends Value ? Name : never }[keyof Form];

/** The props that tie an input to one text of the form. */
export const bound = (form: Signal<Form>, name: Named<string>) => ({
  value: form.value[name],
  onInput: ({ currentTarget }: { currentTarget: { value: string } }) => {
    form.value = { ...form.value, [name]: currentTarget.value };
  },
});

export function Field({ label, wide, children }: { label: string; wide?: boolean; children: ComponentChildren }) {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the child is the control
    <label class={wide ? "field whole" : "field"}>
      <span>{label}</span>
      {children}
    </label>
  );
}

function Toggle({ form, name, label }: { form: Signal<Form>; name: Named<boolean>; label: string }) {
  return (
    <label class="toggle whole">
      <input
        type="checkbox"
        checked={form.value[name]}
        onChange={(event) => (form.value = { ...form.value, [name]: event.currentTarget.checked })}
      />
      {label}
    </label>
  );
}

interface Props {
  form: Signal<Form>;
}

export function AgentField({ form, name, required }: Props & { name: "agent" | "judge"; required?: boolean }) {
  const { value } = useAnswer(() => call("agent.list", {}), []);
  const usual = name === "agent" && value?.configured.find(({ isDefault }) => isDefault)?.name;
  const names = [
    ...(value?.configured.map(({ name }) => name) ?? []),
    name === "judge" ? "none" : "",
    form.value[name],
  ];
  return (
    <Field label={name === "agent" ? "Agent" : "Judge"}>
      <select {...bound(form, name)}>
        {!required && <option value="">{usual ? `Default (${usual})` : "Default"}</option>}
        {[...new Set(names)].filter(Boolean).map((agent) => (
          <option key={agent}>{agent}</option>
        ))}
      </select>
    </Field>
  );
}

/** When the task may start, and how the gate treats it. */
export function RuleFields({ form }: Props) {
  return (
    <>
      <Field label="Start no sooner than">
        <input placeholder="23:00, tomorrow 7:30, in 2h" {...bound(form, "at")} />
      </Field>
      <Field label="After task">
        <input type="number" min={1} placeholder="Its id" {...bound(form, "after")} />
      </Field>
      <Field label="Checks, one a line" wide>
        <textarea
          class="mono"
          rows={1}
          placeholder="The project's own"
          disabled={form.value.noCheck}
          {...bound(form, "check")}
        />
      </Field>
      <Toggle form={form} name="noCheck" label="Run no checks, with a caveat" />
      <Toggle form={form} name="allowTestChanges" label="Let it change what existing tests expect, with a caveat" />
      <Toggle form={form} name="allowBaseFailures" label="Do not count tests that already fail, with a caveat" />
    </>
  );
}
