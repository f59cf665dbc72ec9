"use client";

import { type ReactNode, useCallback, useEffect, useRef, useState } from "react";

/** The count is not in the page's HTML, which can therefore stay at the edge while the count changes. */
export function Likes({ id }: { id: number }): ReactNode {
  const [likes, setLikes] = useState<number>();
  const turns = useRef({ asked: 0, shown: 0 });

  const ask = useCallback(
    async (method: "GET" | "POST"): Promise<void> => {
      const turn = ++turns.current.asked;
      const response = await fetch(`/api/posts/${id}/likes`, { method });
      if (!response.ok) return;
      const answer: { likes: number } = await response.json();
      // Answers can overtake each other, and an older one must not replace a newer one.
      if (turn < turns.current.shown) return;
      turns.current.shown = turn;
      setLikes(answer.likes);
    },
    [id],
  );

  useEffect(() => {
    const poll = (): void => void (document.hidden || ask("GET").catch(() => setLikes(undefined)));
    poll();
    const timer = setInterval(poll, 1000);
    return () => clearInterval(timer);
  }, [ask]);

  return (
    <button type="button" className="likes" onClick={() => ask("POST").catch(() => setLikes(undefined))}>
      <span aria-hidden>♥</span> Like <span className="count">{likes ?? "–"}</span>
    </button>
  );
}
