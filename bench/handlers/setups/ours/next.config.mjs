import { withCache } from "@cho-pho/cache/next";

export default withCache({ cacheComponents: true, partialPrefetching: false });
