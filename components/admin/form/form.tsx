import { type ComponentProps, createContext, type ReactNode, use, useEffect } from "react";
import { Outcome } from "@/components/outcome";
import { ErrorNotice, Scripted } from "../action";
import type { FormState } from "./use-form";

const Context = createContext<FormState | null>(null);

export function useEnclosingForm(): FormState {
  return use(Context) as FormState;
}

interface Props extends Omit<ComponentProps<"form">, "onSubmit"> {
  form: FormState;
  onSubmit(element: HTMLFormElement): Promise<unknown>;
}

/** A form that a script sends. It is disabled while that runs, and a refusal moves the focus to its cause. */
export function Form({ form, onSubmit, children, ...attributes }: Props): ReactNode {
  const { element, error, busy, run } = form;
  useEffect(() => {
    if (error) element.current?.querySelector<HTMLElement>("[aria-invalid=true]")?.focus();
  }, [element, error]);
  return (
    <form
      ref={element}
      // Or a reload could fill the controls with values that the state does not have.
      autoComplete="off"
      {...attributes}
      onSubmit={(event) => {
        event.preventDefault();
        run(() => onSubmit(event.currentTarget));
      }}
    >
      <Context value={form}>
        <Scripted busy={busy}>{children}</Scripted>
      </Context>
    </form>
  );
}

interface SubmitProps {
  kind?: string;
  label: string;
  /** What stands beside the button. */
  children?: ReactNode;
}

/** The form's button, under the outcome of its last press. */
export function Submit({ kind = "primary", label, children }: SubmitProps): ReactNode {
  const { error, notice } = useEnclosingForm();
  return (
    <>
      <ErrorNotice error={error} />
      {notice && <Outcome tone="good">{notice}</Outcome>}
      <div className="row">
        <button className={`button ${kind}`} type="submit">
          {label}
        </button>
        {children}
      </div>
    </>
  );
}
