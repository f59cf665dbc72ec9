import type { ComponentProps, ReactNode } from "react";
import { Outcome } from "@/components/outcome";
import type { Draft } from "@/lib/checkout/cart/draft";
import { MAX_LENGTH } from "@/lib/checkout/cart/limits";
import type { Reason } from "@/lib/checkout/cart/refusal";
import { FIELDS, NOTICES, OPTIONAL } from "@/lib/checkout/messages";
import type { Locale } from "@/lib/platform/i18n/locale";

interface PostFormProps extends ComponentProps<"form"> {
  locale: Locale;
  /** Values that the form sends without showing. */
  send?: Record<string, string | number>;
}

export function HiddenFields({ values }: { values: Record<string, string | number> }): ReactNode {
  return Object.entries(values).map(([name, value]) => <input key={name} type="hidden" name={name} value={value} />);
}

/** A plain post. It carries the language, since the API has one path for both. */
export function PostForm({ locale, send, children, ...form }: PostFormProps): ReactNode {
  return (
    <form method="post" {...form}>
      <HiddenFields values={{ locale, ...send }} />
      {children}
    </form>
  );
}

export interface FormState {
  locale: Locale;
  draft: Draft;
}

interface FieldProps extends FormState {
  name: keyof typeof FIELDS.en;
  autoComplete: string;
  type?: string;
  minLength?: number;
  placeholder?: string;
  required?: boolean;
  /** The options of a `<select>`. */
  children?: ReactNode;
}

export function Field({ locale, draft, name, required = true, ...attributes }: FieldProps): ReactNode {
  const { label, error } = FIELDS[locale][name];
  const invalid = draft.invalid.includes(name);
  const Control = name === "address" ? "textarea" : attributes.children ? "select" : "input";
  return (
    <div className="field">
      <label htmlFor={name}>{required ? label : `${label} (${OPTIONAL[locale]})`}</label>
      <Control
        id={name}
        name={name}
        required={required}
        {...attributes}
        {...(name !== "password" && { defaultValue: draft.values[name] })}
        {...(name !== "password" && Control !== "select" && { maxLength: MAX_LENGTH[name] })}
        {...(invalid && { "aria-invalid": true, "aria-describedby": `${name}-error` })}
      />
      {invalid && (
        <small id={`${name}-error`} className="error">
          {error}
        </small>
      )}
    </div>
  );
}

export function Notice({ locale, reason, more }: { locale: Locale; reason?: Reason; more?: string }): ReactNode {
  return (
    reason && (
      <Outcome tone="warn">
        {NOTICES[locale][reason]} {more}
      </Outcome>
    )
  );
}
