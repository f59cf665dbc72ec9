import { watchBadge } from "@/learn/inspect/badge/watch-badge";

// Next.js puts this file in a bundle that every page loads anyway. A client component would be one more request.
watchBadge();
