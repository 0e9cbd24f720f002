// A class of 80 with known marks, and the ways in which its list may be saved.

import { train } from "evotab";

const WORLD = "env=CartPole&algo=es&test=100";
export const [BUDGET, TARGET] = [150_000, 300];
export const ASSIGNMENT = `${WORLD}&controls=all-run.all-method.episodes&budget=${BUDGET}&target=${TARGET}`;
const SITE = "https://class.test/evotab/#";

const FIRST = ["Ana", "Björn", "Chloé", "Dev", "Émile", "Farah", "Günter", "Hui", "Inês", "José"];
const LAST = [
  "Núñez",
  "O’Neil",
  "Müller",
  "Lee, Jr.",
  "Ødegård",
  "Okafor",
  'van "Dé" Berg',
  "Šimek",
];

const FAULTS = {
  cut: (link) => link.slice(0, -40),
  halved: (link) => link.slice(0, link.length / 2),
  edited: (link) => link.replace("sigma=0.1", "sigma=0.11"),
  forged: (link) => link.replace(/.$/, (digit) => (digit === "0" ? "1" : "0")),
  garbled: (link) => link.replace("algo=es", "algo=sorcery"),
  typed: (link) => link.replace(/^v=\d+&|&fp=.*/g, ""),
};
const STATUS = {
  cut: "cut",
  halved: "cut",
  edited: "edited",
  forged: "differs",
  garbled: "unreadable",
  typed: "typed",
};
const KINDS = ["fair", "cut", "fair", "light", "fair", "edited", "long", "copy", "short", "fair"];
const RARE = {
  11: "halved",
  25: "forged",
  39: "garbled",
  42: "typed",
  60: "absent",
  74: "retitled",
};

/** Each student's name and link, and the mark that it should get, worked out without the marker. */
export async function makeClass() {
  const students = [];
  for (let index = 0; index < 80; index++) {
    const kind = RARE[index] ?? KINDS[index % 10];
    const name = `${FIRST[index % 10]} ${LAST[Math.floor(index / 10)]}`;
    const iterations = { long: 26, short: 1 }[kind] ?? 14;
    const settings = `${WORLD}&population=24&episodes=1&seed=${index}&iterations=${iterations}`;
    const spec = kind === "light" ? `${settings}&gravity=2` : settings;
    const original = ["copy", "retitled"].includes(kind) ? students[index - (index % 10)] : null;
    const source = original?.run ? original : null;
    const run = source?.run ?? (await train(spec, { threads: 1 }));
    const link =
      kind === "retitled"
        ? run.link.replace("&fp", "&title=mine&fp")
        : (FAULTS[kind]?.(run.link) ?? run.link);
    const status = kind === "absent" ? "missing" : (STATUS[kind] ?? "reproduced");
    const readable = !["missing", "cut", "unreadable"].includes(status);
    const real = kind === "edited" ? await train(`${settings}&sigma=0.11`, { threads: 1 }) : run;
    const broken = [
      kind === "light" && "gravity is 2, not 9.8",
      real.steps > BUDGET && "over the budget",
    ].filter((it) => it && readable);
    const mark = {
      row: index + 1,
      name,
      passed: status === "reproduced" && real.return >= TARGET && broken.length === 0,
      status,
      score: readable ? real.return : null,
      target_met: readable ? real.return >= TARGET : null,
      rules_broken: broken,
    };
    students.push({
      name,
      link: kind === "absent" ? "" : SITE + link,
      mark,
      run: readable && real,
    });
  }
  for (const { mark, run } of students) {
    const alike = students.filter(
      (other) => run && other.run && other.run.fingerprint === run.fingerprint,
    );
    mark.duplicates = alike.map((other) => other.mark.row).filter((row) => row !== mark.row);
  }
  return students;
}

const WINDOWS_1252 = { "’": 0x92, Š: 0x8a };
const ENCODINGS = {
  "utf-8": (text) => Buffer.from(text),
  "utf-8 with a mark": (text) => Buffer.from(`\ufeff${text}`),
  "utf-16le": (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
  "utf-16be": (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
  "windows-1252": (text) => Buffer.from([...text].map((c) => WINDOWS_1252[c] ?? c.charCodeAt(0))),
};

/** The list as bytes under a description: every separator with every encoding, the rest in turn. */
export function savedLists(students) {
  const headers = [[], [["Name", "Link"]], [["Week 3"], [""], ["Student", "Submission URL"]]];
  const ways = [",", ";", "\t", "|"].flatMap((separator) =>
    Object.keys(ENCODINGS).map((encoding) => [separator, encoding]),
  );
  return ways.map(([separator, encoding], index) => {
    const [header, blanks, ending] = [
      headers[index % 3],
      index % 2,
      ["\n", "\r\n", "\r\n", "\r"][index % 4],
    ];
    const cell = (text) =>
      text.includes(separator) || text.includes('"') || index % 7 === 0
        ? `"${text.replaceAll('"', '""')}"`
        : text;
    const rows = students.flatMap(({ name, link }, at) => [
      [name, link],
      ...(blanks && at % 9 === 0 ? [[""], ["", ""]] : []),
    ]);
    const text = [...header, ...rows].map((row) => row.map(cell).join(separator) + ending).join("");
    return [
      JSON.stringify({ separator, encoding, header, blanks, ending }),
      ENCODINGS[encoding](text),
    ];
  });
}
