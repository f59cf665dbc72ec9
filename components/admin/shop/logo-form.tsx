"use client";

import { type ReactNode, useState } from "react";
import { PICTURE_RULES } from "@/lib/admin/pictures/limits";
import type { ShopSettings } from "@/lib/platform/shop";
import { ErrorNotice, useAction } from "../action";
import { callAdmin } from "../call";
import { Scripted } from "../scripted";

/** It saves at once, without a reload, so that what is typed into the other settings stays. */
export function LogoForm({ first }: { first: ShopSettings["logo"] }): ReactNode {
  const [logo, setLogo] = useState(first);
  const { run, busy, error } = useAction();

  function replace(body?: File): Promise<void> {
    const method = body ? "PUT" : "DELETE";
    return run(async () => setLogo((await callAdmin<ShopSettings>("/api/admin/settings/logo", { method, body })).logo));
  }

  return (
    <section className="panel stack">
      <Scripted busy={busy}>
        <label className="field">
          <span>Logo</span>
          <input
            type="file"
            accept="image/*"
            onChange={({ target }) => {
              const file = target.files?.[0];
              // Cleared, so that choosing the same file again counts as a change.
              if (file) replace(file).then(() => Object.assign(target, { value: "" }));
            }}
          />
          <small>{`${PICTURE_RULES}. It is saved at once. A logo at least twice as wide as high replaces the name.`}</small>
        </label>
        {logo && (
          <div className="row">
            <img className="logo" src={logo.url} width={Math.round(51 * logo.ratio)} height={51} alt="The logo" />
            <button className="button danger small" type="button" onClick={() => replace()}>
              Remove the logo
            </button>
          </div>
        )}
      </Scripted>
      <ErrorNotice error={error} />
    </section>
  );
}
