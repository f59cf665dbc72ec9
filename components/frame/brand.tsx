import type { ReactNode } from "react";
import { pathTo } from "@/lib/routes";
import { currentShop } from "./current-shop";

/** A logo at least this many times as wide as high is taken to spell the name. */
const WORDMARK_RATIO = 2;
/** A name of more characters is set smaller. */
const LONG_NAME = 24;

/** The logo and the name, as the shop's and the admin's bars show them. */
export function Brand({ height }: { height: number }): ReactNode {
  const { name, logo, theme } = currentShop();
  const label = <span className={name.length > LONG_NAME ? "long-name" : undefined}>{name}</span>;
  if (logo) {
    const spellsName = logo.ratio >= WORDMARK_RATIO;
    const width = Math.round(height * logo.ratio);
    return (
      <>
        <img className="logo" src={logo.url} width={width} height={height} alt={spellsName ? name : ""} />
        {!spellsName && label}
      </>
    );
  }
  return (
    <>
      {theme === "market" && (
        <img src={pathTo("icon", "en")} width={height} height={height} alt="" fetchPriority="low" />
      )}
      {label}
    </>
  );
}
