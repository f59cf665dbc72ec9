"use client";

import { useRouter } from "next/navigation.js";
import { useEffect } from "react";
import { followPages } from "./follow.ts";

/** Placed in a layout, it keeps the open page current, and any page that comes out of the router's cache. */
export function Live(): null {
  const router = useRouter();
  useEffect(() => followPages(() => router.refresh()), [router]);
  return null;
}
