"use client";

import type { ReactNode } from "react";
import { callAdmin } from "./call";
import type { Option } from "./controls";
import { Field } from "./form/fields";
import { Form, Submit } from "./form/form";
import { useForm } from "./form/use-form";

export function PurgeView({ categories }: { categories: Option[] }): ReactNode {
  return (
    <div className="stack">
      <h1>Purge the edge</h1>
      <p className="muted">
        Changes to the catalogue purge their own pages, and prices are never in a page. Purge by hand to watch a miss,
        or when an edge holds something that it should not.
      </p>
      <div className="columns">
        <PurgeForm what="a product" target={{ product: "" }} about="Its page, and every listing that shows it.">
          <Field name="product" label="Product id" inputMode="numeric" required />
        </PurgeForm>
        <PurgeForm what="a category" target={{ category: "" }} about="Its listings, and its products' pages.">
          <Field name="category" label="Category" options={categories} placeholder="Choose…" required />
        </PurgeForm>
        <PurgeForm
          what="everything"
          target={{ all: true }}
          about="Every page. The origins then render each one again as it is asked for."
        />
      </div>
    </div>
  );
}

interface Props {
  what: string;
  about: string;
  target: object;
  children?: ReactNode;
}

function PurgeForm({ what, about, target, children }: Props): ReactNode {
  const form = useForm(target);

  async function purge(): Promise<void> {
    const { tags } = await callAdmin<{ tags: string[] }>("/api/admin/purge", { body: form.values });
    form.reset(form.values, `Queued for every edge: ${tags.join(" ")}`);
  }

  return (
    <Form form={form} className="panel" onSubmit={purge}>
      <h2>{`Purge ${what}`}</h2>
      <p className="muted small">{about}</p>
      {children}
      <Submit kind={children ? "" : "danger"} label={`Purge ${what}`} />
    </Form>
  );
}
