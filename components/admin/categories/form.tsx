import { type ReactNode, useState } from "react";
import type { AdminCategory } from "@/lib/admin/categories/read";
import { ErrorNotice, useAction } from "../action";
import { ApiError, callAdmin } from "../call";
import { FIELD_LABELS } from "../field-labels";
import { UploadButton, uploadPicture } from "../pictures/upload";
import { ScriptedForm } from "../scripted";

export const CATEGORIES_API = "/api/admin/categories";

type Edits = Partial<Pick<AdminCategory, "name" | "nameVi" | "slug" | "picture">>;

interface Props {
  category?: AdminCategory;
  all: AdminCategory[];
  onDone(): Promise<void>;
}

const HINTS = { name: "", nameVi: "Optional", slug: "Made from the name" };

/** Edits or removes `category`, or adds one. Like the product form, it sends what was edited, with what that replaces. */
export function CategoryForm({ category, all, onDone }: Props): ReactNode {
  const [seen, setSeen] = useState(category);
  const [edits, setEdits] = useState<Edits>({});
  const [moveTo, setMoveTo] = useState("");
  const { run, busy, error } = useAction();
  const values = { name: "", nameVi: "", slug: "", picture: null, ...seen, ...edits };
  const edit = (fields: Edits): void => setEdits({ ...edits, ...fields });
  const path = `${CATEGORIES_API}/${category?.id}`;

  async function save(): Promise<void> {
    const was = Object.fromEntries(Object.keys(edits).map((name) => [name, seen?.[name as keyof Edits]]));
    const body = { ...edits, slug: edits.slug || undefined };
    try {
      await (seen ? callAdmin(path, { method: "PATCH", body: { ...body, was } }) : callAdmin(CATEGORIES_API, { body }));
    } catch (thrown) {
      if (!(thrown instanceof ApiError && thrown.problem.changed)) throw thrown;
      const current = thrown.problem.category as AdminCategory;
      setSeen(current);
      const theirs = (thrown.problem.changed as (keyof Edits)[]).map((name) => `“${current[name] ?? ""}”`).join(", ");
      throw new Error(`Not saved: what you edited changed meanwhile to ${theirs}. Save again to replace it.`);
    }
    await onDone();
  }

  return (
    <ScriptedForm className="admin-category-form" busy={busy} onSubmit={() => run(save)}>
      <div className="columns">
        {(["name", "nameVi", "slug"] as const).map((name) => (
          <label className="field" key={name}>
            <span>{FIELD_LABELS[name]}</span>
            <input
              value={values[name]}
              placeholder={HINTS[name]}
              required={name === "name" || (name === "slug" && Boolean(seen))}
              onChange={({ target }) => edit({ [name]: target.value })}
            />
          </label>
        ))}
        <div className="field">
          <span>Picture</span>
          <div className="admin-buttons">
            {values.picture && <img className="thumb" src={values.picture} width={44} height={44} alt="" />}
            <UploadButton
              label="New picture"
              onPick={([file]) => run(async () => edit({ picture: (await uploadPicture(file)).large }))}
            >
              {values.picture ? "Replace" : "Upload"}
            </UploadButton>
            {values.picture && (
              <button
                className="button small"
                type="button"
                aria-label="Remove the picture"
                onClick={() => edit({ picture: null })}
              >
                ×
              </button>
            )}
          </div>
        </div>
      </div>
      <ErrorNotice error={error} />
      <p>
        <button className="button primary" type="submit">
          {seen ? "Save changes" : "Add category"}
        </button>
      </p>
      {category && (
        <details>
          <summary>Remove this category</summary>
          <p className="row">
            <select aria-label="Move its products to" value={moveTo} onChange={({ target }) => setMoveTo(target.value)}>
              <option value="">Move its products to…</option>
              {all
                .filter(({ id }) => id !== category.id)
                .map(({ id, name }) => (
                  <option key={id} value={id}>
                    {name}
                  </option>
                ))}
            </select>
            <button
              className="button danger"
              type="button"
              onClick={() => run(() => callAdmin(`${path}?moveTo=${moveTo}`, { method: "DELETE" }).then(onDone))}
            >
              Remove
            </button>
          </p>
        </details>
      )}
    </ScriptedForm>
  );
}
