/** Columns from `from` up to `to`. */
export interface Stretch {
  from: number;
  to: number;
}

const words = (text: string): string[] => text.match(/\d[\d.]*\d|[\p{L}\p{N}_$]+|[=!<>&|]+|[^]/gu) ?? [];

/** The stretch of `text`, in whole words, that is left without the start and the end that it shares with `other`. */
export function differingStretch(text: string, other: string): Stretch {
  const [own, others] = [words(text), words(other)];
  const shortest = Math.min(own.length, others.length);
  let [before, after] = [0, 0];
  while (before < shortest && own[before] === others[before]) before++;
  while (before + after < shortest && own.at(-1 - after) === others.at(-1 - after)) after++;
  return { from: own.slice(0, before).join("").length, to: own.slice(0, own.length - after).join("").length };
}
