import { type ReactNode, useState } from "react";
import type { Group } from "@/lib/admin/products/read-group";
import { callAdmin } from "../call";
import { type FormState, useForm } from "../form/use-form";
import { uploadPicture } from "../pictures/upload";
import { type Draft, editedRows, NEW_PRODUCT, type Row, requestOf, rowsOf, toDraft } from "./product-draft";

/** The product whose page this is, with its group. */
export interface Stored {
  id: number;
  group: Group;
}

export interface ProductState extends FormState<Draft> {
  rows: Row[];
  /** Stores a picture, and returns its URL. Shoppers see it once it is saved somewhere. */
  upload(file: File): Promise<string>;
  thumbnail(url: string, side?: number): ReactNode;
  save(): Promise<void>;
}

/** What the API can refuse of the variants as a whole, which no one control stands for. */
const LABELS: Record<string, string> = { sku: "SKU", options: "Options", optionNames: "Option names", sales: "Sales" };

export function useProductForm(stored: Stored | undefined): ProductState {
  const [seen, setSeen] = useState(stored?.group);
  const [uploads, setUploads] = useState<Group["previews"]>({});
  const form: FormState<Draft> = useForm(stored ? toDraft(stored.group) : NEW_PRODUCT, {
    controlFor(field) {
      const [list, place, ...rest] = field.split(".");
      // The API names a variant by its place in the request.
      if (list === "variants" && place) return [editedRows(form)[Number(place)]?.id, ...rest].join(".");
      return field === "sku" && rows.length === 1 ? `${rows[0]?.id}.sku` : (LABELS[field] ?? field);
    },
    storedIn({ group }) {
      if (!stored || !group) return undefined;
      setSeen(group as Group);
      return toDraft(group as Group);
    },
  });
  const rows = rowsOf(form.values);

  return {
    ...form,
    rows,
    async upload(file) {
      const { small, large } = await uploadPicture(file);
      setUploads((earlier) => ({ ...earlier, [large]: { small, error: null } }));
      return large;
    },
    thumbnail(url, side = 44) {
      const { small, error } = uploads[url] ?? seen?.previews[url] ?? {};
      if (small) return <img key={url} className="thumb" src={small} width={side} height={side} alt="" />;
      return (
        <a
          key={url}
          className={error ? "badge bad" : "badge"}
          href="/admin/products/pictures"
          target="_blank"
          rel="noopener"
        >
          {error ? "Failed" : "Fetching"}
        </a>
      );
    },
    async save() {
      const body = requestOf(form, seen);
      const { variants }: Group = stored
        ? await callAdmin(`/api/admin/products/${stored.id}/group`, { method: "PATCH", body })
        : await callAdmin("/api/admin/groups", { body });
      await form.leave(`/admin/products/${stored?.id ?? variants[0]?.id}?saved=1`);
    },
  };
}
