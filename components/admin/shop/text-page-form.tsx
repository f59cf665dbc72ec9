"use client";

import { type ReactNode, useState } from "react";
import type { StoredTextPage } from "@/lib/admin/shop/text-pages";
import { ErrorNotice, useAction } from "../action";
import { ApiError, callAdmin } from "../call";
import { ScriptedForm } from "../scripted";

type Name = Exclude<keyof StoredTextPage, "id" | "position">;

/** Edits `page`, or adds one. It sends what each edit replaces, so that another tab's text is never lost unseen. */
export function TextPageForm({ page, bilingual }: { page?: StoredTextPage; bilingual: boolean }): ReactNode {
  const [seen, setSeen] = useState(page);
  const [edits, setEdits] = useState<Partial<Record<Name, string>>>({});
  const { run, busy, error } = useAction();

  function send(): Promise<StoredTextPage> {
    if (!seen) return callAdmin("/api/admin/pages", { body: { ...edits, slug: edits.slug || undefined } });
    const was = Object.fromEntries(Object.keys(edits).map((name) => [name, seen[name as Name]]));
    return callAdmin(`/api/admin/pages/${seen.id}`, { method: "PATCH", body: { ...edits, was } });
  }

  async function save(): Promise<void> {
    try {
      location.replace(`/admin/pages/${(await send()).id}?saved=1`);
    } catch (thrown) {
      if (!(thrown instanceof ApiError && thrown.problem.changed)) throw thrown;
      setSeen(thrown.problem.page as StoredTextPage);
      throw new Error("Not saved: the page changed while you were editing. Save again to replace those changes.");
    }
  }

  function field(name: Name, label: string, hint?: string): ReactNode {
    const Control = name.startsWith("body") ? "textarea" : "input";
    return (
      <div className="field">
        <label htmlFor={name}>{label}</label>
        <Control
          id={name}
          value={edits[name] ?? seen?.[name] ?? ""}
          required={name === "title"}
          {...(Control === "textarea" && { rows: 14 })}
          onChange={({ target }) => setEdits({ ...edits, [name]: target.value })}
        />
        {hint && <small>{hint}</small>}
      </div>
    );
  }

  return (
    <ScriptedForm className="panel" busy={busy} onSubmit={() => run(save)}>
      <div className="columns">
        {field("title", "Title")}
        {field(
          "slug",
          "Address",
          `What follows /pages/. ${page ? "The old one stops working." : "The title gives one."}`,
        )}
      </div>
      {field("body", "Text", "Markdown: ## Heading, **bold**, - a list, [a link](/sale). HTML shows as text.")}
      {bilingual && field("titleVi", "Vietnamese title")}
      {bilingual && field("bodyVi", "Vietnamese text", "Without one, the Vietnamese page shows the text above.")}
      <ErrorNotice error={error} />
      <p>
        <button className="button primary" type="submit">
          {page ? "Save changes" : "Add page"}
        </button>
      </p>
    </ScriptedForm>
  );
}
