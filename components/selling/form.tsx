import type { ComponentProps, ReactNode } from "react";
import type { Draft } from "@/lib/checkout/cart/draft";
import { MAX_LENGTH } from "@/lib/checkout/cart/limits";
import type { Reason } from "@/lib/checkout/cart/refusal";
import { FIELDS, NOTICES } from "@/lib/checkout/form-messages";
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

interface FormState {
  locale: Locale;
  draft: Draft;
}

interface FieldProps extends FormState {
  name: keyof typeof FIELDS.en;
  autoComplete: string;
  type?: string;
  minLength?: number;
  placeholder?: string;
}

export function Field({ locale, draft, name, ...attributes }: FieldProps): ReactNode {
  const { label, error } = FIELDS[locale][name];
  const invalid = draft.invalid.includes(name);
  const Control = name === "address" ? "textarea" : "input";
  return (
    <div className="field">
      <label htmlFor={name}>{label}</label>
      <Control
        id={name}
        name={name}
        required
        {...attributes}
        {...(name !== "password" && { defaultValue: draft.values[name], maxLength: MAX_LENGTH[name] })}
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

export function DeliveryFields(state: FormState): ReactNode {
  return (
    <>
      <Field {...state} name="name" autoComplete="name" />
      <Field {...state} name="phone" autoComplete="tel" type="tel" />
      <Field {...state} name="address" autoComplete="street-address" />
    </>
  );
}

export function Notice({ locale, reason, more }: { locale: Locale; reason?: Reason; more?: string }): ReactNode {
  return (
    reason && (
      <p className="notice warn" role="alert">
        {NOTICES[locale][reason]} {more}
      </p>
    )
  );
}
