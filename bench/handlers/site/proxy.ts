export const config = { matcher: "/guarded/:id" };

export function proxy(): void {}
