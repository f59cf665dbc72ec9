"use client";

import type { ReactNode } from "react";
import type { StoredTextPage } from "@/lib/admin/shop/text-pages";
import { callAdmin } from "../call";
import { Field } from "../form/fields";
import { Form, Submit } from "../form/form";
import { useForm } from "../form/use-form";

const BLANK = { title: "", slug: "", body: "", titleVi: "", bodyVi: "" };
const MARKDOWN = "Markdown: ## Heading, **bold**, - a list, [a link](/sale). HTML shows as text.";
const FALLBACK = "Without one, the Vietnamese page shows the text above.";

/** Edits `page`, or adds one. */
export function TextPageForm({ page, bilingual }: { page?: StoredTextPage; bilingual: boolean }): ReactNode {
  const form = useForm<typeof BLANK>(page ?? BLANK, { storedIn: (problem) => problem.page as StoredTextPage });
  const addressHint = `What follows /pages/. ${page ? "The old one leads to the new one." : "The title gives one."}`;

  async function save(): Promise<void> {
    const { id }: StoredTextPage = page
      ? await callAdmin(`/api/admin/pages/${page.id}`, { method: "PATCH", body: { ...form.edits, was: form.was } })
      : await callAdmin("/api/admin/pages", { body: form.edits });
    await form.leave(`/admin/pages/${id}?saved=1`);
  }

  return (
    <Form form={form} className="panel" onSubmit={save}>
      <div className="columns">
        <Field name="title" label="Title" required />
        <Field name="slug" label="Address" hint={addressHint} />
      </div>
      <Field name="body" label="Text" rows={14} hint={MARKDOWN} />
      {bilingual && <Field name="titleVi" label="Vietnamese title" />}
      {bilingual && <Field name="bodyVi" label="Vietnamese text" rows={14} hint={FALLBACK} />}
      <Submit label={page ? "Save changes" : "Add page"} />
    </Form>
  );
}
