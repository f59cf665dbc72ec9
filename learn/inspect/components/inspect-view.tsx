import type { ReactNode } from "react";
import { currentShop } from "@/components/frame/current-shop";
import { offeredLocale } from "@/lib/platform/shop";
import { pathTo } from "@/lib/routes";
import { inspectorUrl, TOUR_PATH } from "../links";
import { Inspector, type InspectorProps } from "./inspector";
import { PlainWords, WhoMayStore } from "./plain-words";
import { ResourceList } from "./resource-list";
import "./inspect.css";

/** Only the sample is sure to have a product 42. */
function examples(): string[] {
  const shop = currentShop();
  const locale = offeredLocale(shop, "en");
  const ofProduct = shop.theme === "market" ? [pathTo("product", locale, 42), pathTo("price", "en", 42)] : [];
  return [...ofProduct, pathTo("sale", locale), pathTo("cart", locale), pathTo("robots", locale)];
}

function PathForm({ path, policy }: { path: string; policy?: string }): ReactNode {
  return (
    <>
      <h1>Header inspector</h1>
      <p className="muted">
        Real requests to this shop, made as a stranger with no cookies. New to caching?{" "}
        <a href={TOUR_PATH}>Take the two-minute tour</a>.
      </p>
      <form className="inspect-form" action="/inspect">
        <label className="field">
          <span>A path of this shop</span>
          <input
            name="path"
            defaultValue={path}
            required
            pattern="\s*(/|https?://).*"
            title="A path starts with a slash."
            spellCheck={false}
            autoCapitalize="none"
          />
        </label>
        <button type="submit" className="button primary">
          Inspect
        </button>
      </form>
      <p className="row small">
        {policy && <span className="badge info">Policy: {policy}</span>}
        <span className="muted">Or try</span>
        {examples().map((example) => (
          <a key={example} href={inspectorUrl(example)}>
            {example}
          </a>
        ))}
      </p>
    </>
  );
}

/** Keeps what was typed in the form, to be corrected. */
export function RefusedView({ typed, reason }: { typed: string; reason: string }): ReactNode {
  return (
    <div className="stack inspect">
      <PathForm path={typed} />
      <p className="notice bad" role="alert">
        {reason}
      </p>
    </div>
  );
}

export function InspectView(props: InspectorProps): ReactNode {
  const { path, policy, edge, origin, resources } = props.survey;
  const answered = [edge, origin].find((result) => "notes" in result);
  return (
    <div className="stack inspect">
      <PathForm path={path} policy={policy} />
      <Inspector {...props} />
      {answered && (
        <section className="panel stack">
          <h2 className="inspect-heading">The first answer, in plain words</h2>
          <WhoMayStore storage={answered.storage} />
          <PlainWords notes={answered.notes} />
        </section>
      )}
      {resources.length > 0 && (
        <section className="panel stack">
          <h2 className="inspect-heading">What the page goes on to request</h2>
          <ResourceList resources={resources} />
        </section>
      )}
    </div>
  );
}
