"use client";

import { type ReactNode, useState } from "react";
import { PICTURE_RULES } from "@/lib/admin/products/picture-limits";
import type { Product } from "@/lib/admin/products/read";
import { ErrorNotice, useAction } from "../action";
import { ApiError, callAdmin } from "../call";
import { Scripted } from "../scripted";

export function PictureForm({ product }: { product: Product }): ReactNode {
  const [url, setUrl] = useState(product.picture.large);
  const { run, busy, error } = useAction();

  async function upload(body: File): Promise<void> {
    const path = `/api/admin/products/${product.id}/picture?${new URLSearchParams({ was: url })}`;
    try {
      setUrl((await callAdmin<Product>(path, { method: "PUT", body })).picture.large);
    } catch (thrown) {
      if (!(thrown instanceof ApiError && thrown.problem.changed)) throw thrown;
      setUrl((thrown.problem.product as Product).picture.large);
      throw new Error("Not saved: the picture changed meanwhile to this one. Choose yours again to replace it.");
    }
  }

  return (
    <section className="panel stack admin-picture">
      <img className="thumb" src={url} width={320} height={320} alt="The product as shoppers see it" />
      <code className="muted" role="status">
        {busy ? "Uploading…" : url}
      </code>
      <Scripted busy={busy}>
        <label className="field">
          <span>New picture</span>
          <input
            type="file"
            accept=".jpg,.jpeg,.png,.webp,.avif,.gif,.tif,.tiff"
            onChange={({ target }) => {
              const file = target.files?.[0];
              // Cleared, so that choosing the same file again counts as a change.
              if (file) run(() => upload(file)).then(() => Object.assign(target, { value: "" }));
            }}
          />
          <small>{`${PICTURE_RULES}. It gets a new URL, and the old one keeps working.`}</small>
        </label>
      </Scripted>
      <ErrorNotice error={error} />
    </section>
  );
}
