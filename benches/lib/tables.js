// Medians, spreads and Markdown tables.

/** @param {number[]} values */
export function median(values) {
  const sorted = [...values].sort((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/**
 * The median, and then the smallest and the largest.
 * @param {number[]} values
 */
export function withRange(values, digits = 1) {
  const [middle, low, high] = [median(values), Math.min(...values), Math.max(...values)].map(
    (value) => value.toFixed(digits),
  );
  return `${middle} (${low} to ${high})`;
}

/** @param {{ return: number }[]} runs */
export function returnsOf(runs, digits = 1) {
  const returns = runs.map((run) => run.return);
  return withRange(returns, digits);
}

/** @param {{ solved: boolean }[]} runs */
export const solvedOf = (runs) => `${runs.filter((run) => run.solved).length} of ${runs.length}`;

/**
 * A table's row, with the median and the range of one figure for each workload.
 * @param {string} label
 * @param {Record<string, number>[][]} measured For each workload and round, its figures by name.
 * @param {(round: Record<string, number>) => number} figure
 * @param {number} digits
 */
export const rowOver = (label, measured, figure, digits) => [
  label,
  ...measured.map((rounds) => withRange(rounds.map(figure), digits)),
];

/**
 * @param {string} title
 * @param {(string | number)[][]} rows The first is the heading.
 */
export function printTable(title, [heading, ...rows]) {
  const lines = [heading, heading.map(() => "---"), ...rows].map(
    (cells) => `| ${cells.join(" | ")} |`,
  );
  console.log(`\n${title}\n\n${lines.join("\n")}`);
}
