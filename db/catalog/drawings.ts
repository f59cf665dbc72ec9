const CONICAL_HAT = `
  <linearGradient id="leaf"><stop stop-color="#fbeab4"/><stop offset=".45" stop-color="#efcd7f"/><stop offset="1" stop-color="#c9964a"/></linearGradient>
  <path d="M9 21q2 8.5 7 8.5t7-8.500" fill="none" stroke="#d9466b" stroke-width="1.1"/>
  <path d="M16 29.5l-2.6 1.7-.3-2.7zl2.6 1.7.3-2.7z" fill="#c23359"/>
  <path d="M15.4 4.5q.6-.6 1.2 0L31 20q-2 4-15 4T1 20z" fill="url(#leaf)"/>
  <path d="M12.6 7.6q3.4 1.5 6.8 0M9.7 10.7q6.3 2.9 12.6 0M6.8 13.8q9.2 4.2 18.4 0M3.9 16.9q12.1 5.8 24.2 0" fill="none" stroke="#a87833" stroke-opacity=".45" stroke-width=".22"/>
  <path d="M16 4.4L6 22.8M16 4.4l-3.5 19.4M16 4.4l3.5 19.4M16 4.4l10 18.400" stroke="#fff" stroke-opacity=".3" stroke-width=".15"/>
  <path d="M1 20q2 4 15 4t15-4" fill="none" stroke="#b07f38" stroke-width=".55" stroke-linecap="round"/>`;

function aoDai(light: string, dark: string): string {
  const blossoms = [
    [17.6, 21.5],
    [15.4, 24],
    [18.2, 25.4],
    [14.4, 8.6],
  ].map(([x, y]) => `<use href="#blossom" x="${x}" y="${y}"/>`);
  return `
    <defs><path id="blossom" d="M0-.9Q.5-.5.25-.25 .5-.5.9 0 .5.5.250.25 .5.5 0 .9-.5.5-.25.250-.5.5-.9 0-.5-.5-.25-.25-.5-.5 0-.9" fill="#ffdf8e"/></defs>
    <linearGradient id="silk"><stop stop-color="${dark}"/><stop offset=".4" stop-color="${light}"/><stop offset="1" stop-color="${dark}"/></linearGradient>
    <path d="M13.2 13h5.6l4 17.6q-3 .9-6.2 0L16 24l-.6 6.6q-3.2.9-6.2 0z" fill="#fffaf0" stroke="#d9c7a6" stroke-width=".15"/>
    <path d="M12.4 4.3q-1.2.4-1.6 2L7.6 16.2l1.9.6 3.4-8zM19.6 4.3q1.2.4 1.6 2l3.2 9.9-1.9.6-3.4-8z" fill="${dark}"/>
    <path d="M14.6 1.4h2.8l.2 1.9 2.4 1.2q-.2 4.5-1.6 7.7 2 5 2.6 15.3-5 1.5-9.4-.2.2-10 2-15.1Q12.2 9 12 4.5l2.4-1.2z" fill="url(#silk)"/>
    <path d="M14.4 3.2q1.6.8 3.2 0M16 3.6q-.6 1.9-3.5 2.600" fill="none" stroke="#ffdf8e" stroke-width=".22"/>
    ${blossoms.join("")}`;
}

function tee(cloth: string, trim: string): string {
  return `
    <path d="M12 4.5 6.5 6.5Q5.5 7 5 8l-3 6 4.8 2.3L8.5 13v15q7.5 1.5 15 0V13l1.7 3.3L30 14l-3-6q-.5-1-1.5-1.5L20 4.5z" fill="${cloth}"/>
    <path d="M12 4.5q4 1.2 8 0-.6 4-4 4t-4-4M17.8 12h3.6v3.2l-1.8 1-1.8-1z" fill="${trim}"/>
    <path d="M8.5 13V9m15 4V9M2.5 13l4.8 2.3M29.5 13l-4.8 2.3M8.5 26.8q7.5 1.5 15 0" fill="none" stroke="${trim}" stroke-width=".3"/>`;
}

/** Goods that the emoji set lacks, as SVG on its 32-unit square. */
export const DRAWINGS: Record<string, string> = {
  "conical-hat": CONICAL_HAT,
  "ao-dai-red": aoDai("#f0525a", "#b81f38"),
  "ao-dai-violet": aoDai("#a06ad6", "#64349c"),
  "ao-dai-jade": aoDai("#3fb394", "#17705c"),
  "tee-indigo": tee("#3d5596", "#283a6e"),
  "tee-turmeric": tee("#eaa92c", "#bd7f12"),
  "tee-brick": tee("#c2573a", "#933a24"),
};
