import type { PropsWithChildren, ReactNode } from "react";
import { currentShop } from "@/components/frame/current-shop";
import { offeredLocale } from "@/lib/platform/shop";
import { pathTo } from "@/lib/routes";
import { explainStorage } from "../explain";
import type { Survey } from "../in-shop";
import { inspectorUrl, TOUR_PATH } from "../links";
import type { Controls } from "../tour";
import { Inspector } from "./inspector";
import { PlainWords } from "./plain-words";
import { ResourceList } from "./resource-list";
import "./inspect.css";

/** Only the sample is sure to have a product 42. */
function examples(): string[] {
  const shop = currentShop();
  const locale = offeredLocale(shop, "en");
  const ofProduct = shop.theme === "market" ? [pathTo("product", locale, 42), pathTo("price", "en", 42)] : [];
  return [...ofProduct, pathTo("sale", locale), pathTo("cart", locale), pathTo("robots", locale)];
}

export function InspectView({
  path,
  policy,
  children,
}: PropsWithChildren<{ path: string; policy?: string }>): ReactNode {
  return (
    <div className="stack inspect">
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
      {children}
    </div>
  );
}

export function SurveyView({ survey, controls }: { survey: Survey; controls: Controls }): ReactNode {
  const { path, policy, edge, origin, resources } = survey;
  const answered = [edge, origin].find((result) => "notes" in result);
  return (
    <InspectView path={path} policy={policy}>
      <Inspector survey={survey} controls={controls} />
      {answered && (
        <section className="panel stack">
          <h2>The first answer, in plain words</h2>
          <ul className="plain">
            {explainStorage(answered.storage).map(([who, what]) => (
              <li key={who}>
                <strong>{who}</strong> {what}.
              </li>
            ))}
          </ul>
          <PlainWords notes={answered.notes} />
        </section>
      )}
      {resources.length > 0 && <ResourceList resources={resources} />}
    </InspectView>
  );
}
