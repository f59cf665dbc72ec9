import type { ChangeEvent, ReactNode } from "react";
import type { Preview } from "@/lib/admin/products/read-group";
import type { Action } from "../action";
import { UploadButton } from "../pictures/upload";
import type { Row } from "./product-draft";
import type { ProductFormState } from "./use-product-form";

/** What every part of the product form works with. */
export type Form = ProductFormState & Pick<Action, "run">;

export interface Control {
  value: string;
  onChange(event: ChangeEvent<{ value: string }>): void;
  "aria-invalid": boolean;
}

export function control(form: Form, path: string, value: string): Control {
  return { value, onChange: ({ target }) => form.edit({ [path]: target.value }), "aria-invalid": path in form.theirs };
}

/** Numbers are text fields, because a number field would read 199.000 as 199. */
export const VARIANT_INPUTS = {
  sku: { required: true },
  price: { required: true, inputMode: "decimal" },
  stock: { inputMode: "numeric", placeholder: "Not counted" },
} as const;

interface ChangeProps {
  form: Form;
  path: string;
  /** Stands for a value that means nothing to read, such as an id. */
  shown?: ReactNode;
}

/** Marks a field that somebody else changed while it was being edited. */
export function TheirChange({ form, path, shown }: ChangeProps): ReactNode {
  if (!(path in form.theirs)) return null;
  const value = form.theirs[path];
  const text = typeof value === "boolean" ? (value ? "yes" : "no") : [value].flat().join(" / ") || "nothing";
  return <small className="error">Changed meanwhile to: {shown ?? text}</small>;
}

export function Thumbnail({ preview, side }: { preview: Preview | undefined; side: number }): ReactNode {
  if (preview?.small) return <img className="thumb" src={preview.small} width={side} height={side} alt="" />;
  return (
    <a
      className={preview?.error ? "badge bad" : "badge"}
      href="/admin/products/pictures"
      target="_blank"
      rel="noopener"
    >
      {preview?.error ? "Failed" : "Fetching"}
    </a>
  );
}

/** A variant's own picture. `which` tells the variants' controls apart. */
export function OwnPicture({ form, row, which }: { form: Form; row: Row; which: string }): ReactNode {
  const { id, picture } = row;
  const path = `${id}.picture`;
  const their = form.theirs[path] as string | null | undefined;
  return (
    <>
      <div className="admin-buttons">
        {picture && <Thumbnail preview={form.previews[picture]} side={44} />}
        <UploadButton
          label={`New picture${which}`}
          onPick={([file]) => form.run(async () => form.editRow(id, { picture: await form.upload(file) }))}
        >
          {picture ? "Replace" : "Upload"}
        </UploadButton>
        {picture && (
          <button
            className="button small"
            type="button"
            aria-label={`Remove the picture${which}`}
            onClick={() => form.editRow(id, { picture: null })}
          >
            ×
          </button>
        )}
      </div>
      <TheirChange form={form} path={path} shown={their && <Thumbnail preview={form.previews[their]} side={44} />} />
    </>
  );
}
