import { useState } from "react";
import type { Group } from "@/lib/admin/products/read-group";
import { ApiError, callAdmin } from "../call";
import { FIELD_LABELS } from "../field-labels";
import { uploadPicture } from "../pictures/upload";
import {
  asTyped,
  BLANK,
  flatten,
  type Row,
  type SharedDraft,
  unflatten,
  type Values,
  type VariantDraft,
  withPlainNumbers,
  withPrefix,
} from "./product-draft";

/** The product whose page this is, with its group. */
export interface Stored {
  id: number;
  group: Group;
}

export interface ProductFormState {
  shared: SharedDraft;
  rows: Row[];
  previews: Group["previews"];
  isEdited: boolean;
  /** What others made of the fields that the last save ran into, by path. */
  theirs: Values;
  edit(values: Values): void;
  editRow(id: number, fields: Partial<VariantDraft>): void;
  /** Only a variant that has not been saved can be dropped. */
  dropRow(id: number): void;
  /** Stores a picture, and returns its URL. Shoppers see it once it is saved somewhere. */
  upload(file: File): Promise<string>;
  save(): Promise<void>;
}

const FIRST_VARIANT: VariantDraft = {
  sku: "",
  options: [],
  price: "",
  stock: "",
  archived: false,
  position: 0,
  picture: null,
  sales: [],
};

/** Sends only what was edited, with what it replaces. A sale of stock or another's edit is then never undone unseen. */
export function useProductForm(stored: Stored | undefined): ProductFormState {
  const [seen, setSeen] = useState(stored?.group);
  const [edits, setEdits] = useState<Values>(stored ? {} : withPrefix(-1, FIRST_VARIANT));
  const [theirs, setTheirs] = useState<Values>({});
  const [uploads, setUploads] = useState<Group["previews"]>({});

  const saved = seen ? flatten(seen) : BLANK;
  const shown = asTyped(saved);
  const { shared, variants } = unflatten({ ...shown, ...edits });
  const rows = Array.from(variants, ([id, fields]) => ({ ...fields, id }) as Row).sort(
    (a, b) => a.position - b.position,
  );

  function edit(values: Values): void {
    const isChange = ([path, value]: [string, unknown]): boolean =>
      JSON.stringify(value) !== JSON.stringify(shown[path]);
    setEdits((earlier) => Object.fromEntries(Object.entries({ ...earlier, ...values }).filter(isChange)));
  }

  const which = (id: number): string =>
    rows.length > 1 ? ` of variant ${rows.findIndex((row) => row.id === id) + 1}` : "";

  function send(): Promise<Group> {
    const edited = unflatten(edits);
    // Option values mean something only under the names that they were typed for.
    const reliedOn = Object.keys(edits).some((path) => path.endsWith(".options")) ? ["optionNames"] : [];
    const was = unflatten(pick(saved, [...Object.keys(edits), ...reliedOn]));
    const variants = Array.from(edited.variants, ([id, fields]) => ({
      ...withPlainNumbers(fields, which(id)),
      ...(id > 0 && { id, was: was.variants.get(id) }),
    }));
    const body = { ...edited.shared, variants };
    if (!stored) return callAdmin("/api/admin/groups", { body });
    return callAdmin(`/api/admin/products/${stored.id}/group`, { method: "PATCH", body: { ...body, was: was.shared } });
  }

  /** The API names a variant's field by its place in the request, as `variants.0.stock`. */
  function reword(message: string): string {
    const sent = [...unflatten(edits).variants.keys()];
    const label = (_: string, index: number, name: "sku"): string =>
      `${FIELD_LABELS[name] ?? name}${which(sent[index] ?? 0)}`;
    return message.replace(/variants\.(\d+)\.([a-z]+)[.\w]*/g, label);
  }

  async function save(): Promise<void> {
    try {
      const group = await send();
      location.assign(`/admin/products/${stored?.id ?? group.variants[0]?.id}?saved=1`);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      const { group, changed } = error.problem as { group?: Group; changed?: string[] };
      if (stored && group) {
        setSeen(group);
        setTheirs(asTyped(pick(flatten(group), changed ?? [])));
      }
      if (!changed) throw Object.assign(error, { message: reword(error.message) });
      throw new Error("Not saved: the marked fields changed while you were editing. Save again to replace them.");
    }
  }

  return {
    shared: shared as SharedDraft,
    rows,
    previews: { ...seen?.previews, ...uploads },
    isEdited: Object.keys(edits).length > 0,
    theirs,
    edit,
    editRow: (id, fields) => edit(withPrefix(id, fields)),
    dropRow: (id) =>
      setEdits(
        pick(
          edits,
          Object.keys(edits).filter((path) => !path.startsWith(`${id}.`)),
        ),
      ),
    async upload(file) {
      const { small, large } = await uploadPicture(file);
      setUploads((earlier) => ({ ...earlier, [large]: { small, error: null } }));
      return large;
    },
    save,
  };
}

function pick(values: Values, paths: string[]): Values {
  return Object.fromEntries(paths.map((path) => [path, values[path]]));
}
