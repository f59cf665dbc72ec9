export const MAX_OPTIONS = 3;
