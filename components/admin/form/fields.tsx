import type { ChangeEvent, InputHTMLAttributes, ReactNode } from "react";
import { type Option, Options } from "../controls";
import { useEnclosingForm } from "./form";
import { valueAt } from "./values";

interface InputProps extends InputHTMLAttributes<HTMLElement> {
  name: string;
  /** Makes it a `<select>`, whose `placeholder` is an empty first option. */
  options?: Option[] | Record<string, string>;
  /** Makes it a `<textarea>`. */
  rows?: number;
  hint?: ReactNode;
}

/** The control for the form's value at `name`, with its hint and whatever is wrong with it. */
export function Input({ name, options, hint, placeholder, ...attributes }: InputProps): ReactNode {
  const { values, saved, errors, conflicts, set } = useEnclosingForm();
  const isInvalid = name in errors || conflicts.includes(name);
  const isFile = attributes.type === "file";
  const control = {
    id: name,
    name,
    // A script cannot set a file, so the form holds only its name.
    value: isFile ? undefined : String(valueAt(values, name) ?? ""),
    onChange: ({ target }: ChangeEvent<HTMLElement>) => set(name, (target as HTMLInputElement).value),
    "aria-invalid": isInvalid,
    "aria-describedby": isInvalid ? `${name}-problem` : hint ? `${name}-hint` : undefined,
    ...attributes,
  };
  const Text = attributes.rows ? "textarea" : "input";
  const listed = options && (Array.isArray(options) ? options : Object.entries(options));
  return (
    <>
      {listed ? (
        <select {...control}>
          <Options options={listed} placeholder={placeholder} />
        </select>
      ) : (
        <Text placeholder={placeholder} {...control} />
      )}
      <FieldProblem name={name} theirs={listed?.find(([value]) => String(value) === valueAt(saved, name))?.[1]} />
      {hint && <small id={`${name}-hint`}>{hint}</small>}
    </>
  );
}

export function Field({ label, ...input }: InputProps & { label: string }): ReactNode {
  return (
    <div className="field">
      <label htmlFor={input.id ?? input.name}>{label}</label>
      <Input {...input} />
    </div>
  );
}

interface CheckProps extends InputHTMLAttributes<HTMLInputElement> {
  name: string;
  /** Makes it one of several boxes, which share a list of the ticked values. */
  value?: string;
  label?: string;
}

export function Check({ name, value, label, ...attributes }: CheckProps): ReactNode {
  const { values, set } = useEnclosingForm();
  const held = valueAt(values, name) as boolean | string[];
  const checked = Array.isArray(held) ? held.includes(value as string) : held;
  const toggled = () => (!Array.isArray(held) ? !held : checked ? held.filter((v) => v !== value) : [...held, value]);
  return (
    <>
      <label className="check">
        <input type="checkbox" checked={checked} onChange={() => set(name, toggled())} {...attributes} />
        {label}
      </label>
      {!value && <FieldProblem name={name} />}
    </>
  );
}

/** Why a field was refused, or what somebody else changed it to. `theirs` stands for a value that is not fit to read. */
export function FieldProblem({ name, theirs }: { name: string; theirs?: ReactNode }): ReactNode {
  const { saved, errors, conflicts } = useEnclosingForm();
  if (!(name in errors || conflicts.includes(name))) return null;
  const value = valueAt(saved, name);
  const text = typeof value === "boolean" ? (value ? "yes" : "no") : [value].flat().join(" / ") || "nothing";
  return (
    <small className="error" id={`${name}-problem`}>
      {errors[name] ?? <>Changed meanwhile to: {theirs || text}</>}
    </small>
  );
}
