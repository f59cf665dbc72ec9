import { type ReactNode, type RefObject, useEffect, useRef, useState } from "react";
import { Unreadable } from "@/lib/spreadsheets/report";
import { type Action, useAction } from "../action";
import { ApiError, refusal } from "../call";
import { type Changes, changes, valueAt, withChanges, withValueAt } from "./values";

interface State<Values> {
  saved: Values;
  values: Values;
  /** Why the last refusal objected to a control, by the control's name. */
  errors: Record<string, string>;
  /** The edited fields that the last save found changed by somebody else. `saved` has their values. */
  conflicts: string[];
  notice?: ReactNode;
}

export interface FormState<Values = unknown> extends State<Values>, Action {
  element: RefObject<HTMLFormElement | null>;
  edits: Changes<Values>;
  /** What the edits replace. Sent with them, it keeps a save from undoing a change that the admin has not seen. */
  was: Changes<Values>;
  isEdited: boolean;
  set(path: string, value: unknown): void;
  /** Parses a control's text. What is `Unreadable` is refused at that control, as the API's errors are. */
  read<Parsed>(path: string, parse: (text: string) => Parsed): Parsed;
  /** Ends a save that stays on the page. The notice shows until the next edit. */
  reset(saved: Values, notice?: ReactNode): void;
  /** Ends a save by loading a page. The form stays busy meanwhile, so a late second tap does not save again. */
  leave(url: string): Promise<void>;
}

interface Options<Values> {
  /** The control for a field that the API names differently. A name that no control has is shown as it is. */
  controlFor?(field: string): string;
  /** The values as they are stored now, if a refusal has them. The edits are kept on top of those. */
  storedIn?(problem: ApiError["problem"]): Values | undefined;
}

const CONFLICT = "Not saved: the marked fields changed while you were editing. Save again to replace them.";

const fresh = <Values>(saved: Values): State<Values> => ({ saved, values: saved, errors: {}, conflicts: [] });

/** The state of an admin form, which `<Form>` hands to the controls inside it. */
export function useForm<Values extends object>(initial: Values, options: Options<Values> = {}): FormState<Values> {
  const [state, setState] = useState(fresh(initial));
  const action = useAction();
  const element = useRef<HTMLFormElement>(null);
  const { saved, values } = state;
  const edits = changes(saved, values);
  const isEdited = Object.keys(edits).length > 0;
  const allowLeaving = useLeaveGuard(isEdited);
  const update = (more: Partial<State<Values>>): void => setState((now) => ({ ...now, ...more }));

  function showRefusal(error: unknown): never {
    if (!(error instanceof ApiError)) throw error;
    const stored = options.storedIn?.(error.problem);
    if (stored) update({ saved: stored, values: withChanges(stored, edits) });
    const refused = error.fieldErrors.map(({ field, message }) => ({
      ...findControl(element.current, options.controlFor?.(field) ?? field),
      message,
    }));
    const conflicts = error.problem.changed ?? [];
    update({ conflicts, errors: Object.fromEntries(refused.map(({ name, message }) => [name, message])) });
    if (conflicts.length > 0) throw new Error(CONFLICT);
    if (refused.length === 0) throw error;
    throw new Error(refused.map(({ label, message }) => (label ? `${label}: ${message}` : message)).join("; "));
  }

  return {
    ...state,
    ...action,
    element,
    edits,
    was: changes(values, saved),
    isEdited,
    run: (work) =>
      action.run(async () => {
        update({ errors: {}, notice: null });
        try {
          await work();
        } catch (error) {
          showRefusal(error);
        }
      }),
    set: (path, value) =>
      setState((now) => ({
        ...now,
        values: withValueAt(now.values, path, value),
        errors: Object.fromEntries(Object.entries(now.errors).filter(([name]) => !`${name}.`.startsWith(`${path}.`))),
        notice: null,
      })),
    read(field, parse) {
      try {
        return parse(String(valueAt(values, field)).trim());
      } catch (error) {
        if (!(error instanceof Unreadable)) throw error;
        throw refusal(field, `“${error.value}” ${error.reason}.`);
      }
    },
    reset: (stored, notice) => setState({ ...fresh(stored), notice }),
    leave(url) {
      allowLeaving();
      location.replace(url);
      return new Promise(() => {});
    },
  };
}

/** Has the browser ask before it leaves unsaved edits, until the function that this returns is called. */
function useLeaveGuard(isEdited: boolean): () => void {
  const isAllowed = useRef(false);
  useEffect(() => {
    const ask = (event: Event): unknown => isEdited && !isAllowed.current && event.preventDefault();
    addEventListener("beforeunload", ask);
    return () => removeEventListener("beforeunload", ask);
  }, [isEdited]);
  return () => {
    isAllowed.current = true;
  };
}

/** The control named `path`, or else the nearest one above it, with the words that it has on the page. */
function findControl(form: HTMLFormElement | null, path: string): { name: string; label: string } {
  for (let name = path; name; name = name.split(".").slice(0, -1).join(".")) {
    const control = form?.querySelector<HTMLInputElement>(`[name="${CSS.escape(name)}"]`);
    if (!control) continue;
    const label = control.ariaLabel ?? (control.labels?.[0] ?? control.querySelector("legend"))?.textContent ?? name;
    const subject = control.closest<HTMLElement>("[data-subject]")?.dataset.subject;
    return { name, label: subject ? `${label} for ${subject}` : label };
  }
  return { name: path, label: path };
}
