/** Apart from the rest, because both a server component and the browser need it. */
export const PANEL_ID = "cache-panel";
