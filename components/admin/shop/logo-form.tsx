"use client";

import { type ReactNode, useState } from "react";
import { PICTURE_RULES } from "@/lib/admin/pictures/limits";
import type { ShopSettings } from "@/lib/platform/shop";
import { ErrorNotice, Scripted, useAction } from "../action";
import { callAdmin } from "../call";
import { Button } from "../controls";
import { UploadButton } from "../pictures/upload";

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
      <h2>Logo</h2>
      <Scripted busy={busy}>
        <div className="row">
          {logo && (
            <img className="logo" src={logo.url} width={Math.round(51 * logo.ratio)} height={51} alt="The logo" />
          )}
          <UploadButton label="Logo" onPick={([file]) => replace(file)}>
            {logo ? "Replace" : "Upload"}
          </UploadButton>
          {logo && <Button onClick={() => replace()}>Remove the logo</Button>}
        </div>
      </Scripted>
      <small className="muted">{`${PICTURE_RULES}. It is saved at once. A logo at least twice as wide as high replaces the name.`}</small>
      <ErrorNotice error={error} />
    </section>
  );
}
