import type { ReactNode } from "react";
import type { AdminCategory } from "@/lib/admin/categories/read";
import { callAdmin } from "../call";
import { Button, type Option } from "../controls";
import { Field, Input } from "../form/fields";
import { Form, Submit } from "../form/form";
import { useForm } from "../form/use-form";
import { PictureInput, uploadPicture } from "../pictures/upload";

export const CATEGORIES_API = "/api/admin/categories";

interface Props {
  category?: AdminCategory;
  all: AdminCategory[];
  onDone(): Promise<void>;
}

const BLANK = { name: "", nameVi: "", slug: "", picture: null as string | null, moveTo: "" };

/** Edits or removes `category`, or adds one. */
export function CategoryForm({ category, all, onDone }: Props): ReactNode {
  const form = useForm(
    { ...BLANK, ...category },
    { storedIn: (problem) => (problem.category ? { ...BLANK, ...problem.category } : undefined) },
  );
  const path = `${CATEGORIES_API}/${category?.id}`;
  const others = all.filter(({ id }) => id !== category?.id).map(({ id, name }): Option => [id, name]);

  function save(): Promise<void> {
    const [body, was] = [form.edits, form.was].map(({ moveTo: _, ...fields }) => fields);
    return category
      ? callAdmin(path, { method: "PATCH", body: { ...body, was } })
      : callAdmin(CATEGORIES_API, { body });
  }
  const remove = (): Promise<void> => callAdmin(`${path}?moveTo=${form.values.moveTo}`, { method: "DELETE" });

  return (
    <Form form={form} className="admin-category-form" onSubmit={() => save().then(onDone)}>
      <div className="columns">
        <Field name="name" label="Name" required />
        <Field name="nameVi" label="Vietnamese name" placeholder="Optional" />
        <Field name="slug" label="Slug" placeholder="Made from the name" required={Boolean(category)} />
        <div className="field">
          <span>Picture</span>
          <PictureInput
            name="picture"
            upload={async (file) => (await uploadPicture(file)).large}
            thumbnail={(url) => <img className="thumb" src={url} width={44} height={44} alt="" />}
          />
        </div>
      </div>
      <Submit label={category ? "Save changes" : "Add category"} />
      {category && (
        <details>
          <summary>Remove this category</summary>
          <p className="row">
            <Input
              name="moveTo"
              aria-label="Move its products to"
              placeholder="Move its products to…"
              options={others}
            />
            <Button kind="danger" onClick={() => form.run(() => remove().then(onDone))}>
              Remove
            </Button>
          </p>
        </details>
      )}
    </Form>
  );
}
