"use client";

import { type ReactNode, useEffect } from "react";
import { watchListing } from "./watch-listing";

/** Carries a listing's claims, as JSON. Renewal starts in an effect, because hydration needs the HTML that was sent. */
export function ListingWatcher({ claims }: { claims: string }): ReactNode {
  useEffect(watchListing, []);
  return <div id="listing-claims" data-claims={claims} hidden />;
}
