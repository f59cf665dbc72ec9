"use client";

import Link from "next/link";
import { type ReactNode, useActionState } from "react";
import { type Draft, savePost } from "../lib/save-post";

export function Editor({ post }: { post: Draft }): ReactNode {
  const [draft, save, isSaving] = useActionState(savePost, post);
  return (
    <form action={save}>
      <label>
        Title
        <input name="title" defaultValue={draft.title} required />
      </label>
      <label>
        Text
        <textarea name="body" defaultValue={draft.body} rows={12} required />
      </label>
      {draft.problem && <p role="alert">{draft.problem}</p>}
      <div className="actions">
        <button type="submit" className="primary" disabled={isSaving}>
          Save
        </button>
        <Link href={post.id ? `/posts/${post.id}` : "/"}>Cancel</Link>
      </div>
    </form>
  );
}
