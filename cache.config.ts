// For `npx cho-pho-cache check` and `sql`. An origin installs these rules itself as it starts.
export { CACHE_CONFIG as default } from "./lib/cached";
