// Numbers and names as people read them, in the terminal and in report.html.

/** With commas. `Intl` would take longer to load than a small job takes to run. */
export function formatCount(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function formatSeconds(seconds: number): string {
  if (seconds < 60) return `${seconds.toFixed(seconds < 10 ? 1 : 0)} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export function formatShare(share: number): string {
  return `${(100 * share).toFixed(1)}%`;
}

/** A reason's key as words: `too short` for `tooShort`. */
export function formatReason(reason: string): string {
  return reason.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
}

export const TOKEN_STAGES = {
  words: "words",
  withoutStopWords: "without stop words",
  lemmas: "lemmas",
  terms: "terms",
};
