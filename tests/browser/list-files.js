// Class lists as workbooks, and as the zips that course sites give.

import { strToU8, zipSync } from "fflate";

const escaped = (text) => text.replace(/[&<>"]/g, (c) => `&#${c.charCodeAt(0)};`);

export const zipOf = (files) =>
  Buffer.from(
    zipSync(
      Object.fromEntries(
        Object.entries(files).map(([name, it]) => [
          name,
          typeof it === "string" ? strToU8(it) : it,
        ]),
      ),
    ),
  );

const RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
const relations = (list) =>
  `<Relationships>${list
    .map(
      ([type, to], at) =>
        `<Relationship Id="r${at}" Type="${RELATIONS}/${type}" Target="${escaped(to)}"/>`,
    )
    .join("")}</Relationships>`;

/** A cell is a text, `{ shown, formula }` or `{ shown, behind }`. A sheet named Hidden is so. */
export function workbookOf(sheets) {
  const [files, names] = [{}, Object.keys(sheets)];
  names.forEach((name, index) => {
    const links = [];
    const cell = (row) => (it, column) => {
      const place = String.fromCharCode(65 + column) + (row + 1);
      if (it.behind) links.push([place, ...it.behind.split("#")]);
      return it.formula
        ? `<c r="${place}" t="str"><f>${escaped(it.formula)}</f><v>${it.shown}</v></c>`
        : `<c r="${place}" t="inlineStr"><is><t>${escaped(it.shown ?? it)}</t></is></c>`;
    };
    const rows = sheets[name].map(
      (cells, row) => `<row r="${row + 1}">${cells.map(cell(row)).join("")}</row>`,
    );
    const anchors = links.map(
      ([place, , fragment], at) =>
        `<hyperlink ref="${place}" r:id="r${at}" location="${escaped(fragment)}"/>`,
    );
    files[`xl/worksheets/sheet${index}.xml`] =
      `<worksheet xmlns:r="${RELATIONS}"><sheetData>${rows.join("")}</sheetData><hyperlinks>${anchors.join("")}</hyperlinks></worksheet>`;
    files[`xl/worksheets/_rels/sheet${index}.xml.rels`] = relations(
      links.map(([, to]) => ["hyperlink", to]),
    );
  });
  const listed = names.map(
    (name, at) =>
      `<sheet name="${name}" sheetId="${at + 1}" r:id="r${at}"${name === "Hidden" ? ' state="hidden"' : ""}/>`,
  );
  return zipOf({
    ...files,
    "_rels/.rels": relations([["officeDocument", "xl/workbook.xml"]]),
    "xl/workbook.xml": `<workbook xmlns:r="${RELATIONS}"><sheets>${listed.join("")}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": relations(
      names.map((_, at) => ["worksheet", `worksheets/sheet${at}.xml`]),
    ),
  });
}

/** Each way under its description. The students keep their order in all of them. */
export function packedLists(students) {
  const table = (cellOf) => [
    ["Week 3"],
    [],
    ["Name", "Link"],
    ...students.map(({ name, link }) => [name, link && cellOf(link)]),
  ];
  const pieces = (link) => link.match(/.{1,255}/g).join('"&"');
  const each = (filesOf) =>
    zipOf(Object.assign({}, ...students.map((student, at) => filesOf(student, String(100 + at)))));
  const anchor = (link) =>
    link ? `<p><a href="${escaped(link)}">${escaped(link.slice(0, 60))}…</a></p>` : "";
  const quoted = (text) => `"${text.replaceAll('"', '""')}"`;
  return Object.entries({
    "a workbook": workbookOf({
      Notes: [["Due Friday"]],
      Class: table(String),
      Hidden: table(String),
    }),
    "links behind words": workbookOf({ Class: table((behind) => ({ shown: "run", behind })) }),
    formulas: workbookOf({
      Class: table((link) => ({ shown: "run", formula: `HYPERLINK("${pieces(link)}","run")` })),
    }),
    "Microsoft Forms": workbookOf({
      Form: [
        ["ID", "Start time", "Completion time", "Email", "Name", "Name2", "Paste your link"],
        ...students.map(({ name, link }, at) => [
          `${at}`,
          "46082.4",
          "46082.5",
          "anonymous",
          "",
          name,
          link,
        ]),
      ],
    }),
    "Google Forms": zipOf({
      "Week 3.csv": [
        '"Timestamp","Your name","Link"',
        ...students.map(({ name, link }) => `"2026/03/01 10:00:00 AM",${quoted(name)},"${link}"`),
      ].join("\n"),
    }),
    Canvas: each(({ name, link }, id) => ({
      [`pupil_${id}_text.html`]: `<html><head><title>Week 3: ES: ${escaped(name)}</title></head><body>${anchor(link)}</body></html>`,
    })),
    Blackboard: each(({ name, link }, id) => ({
      [`Week 3_u${id}_attempt_2026-03-01-10-00-00.txt`]: `Name: ${name} (u${id})\nAssignment: Week 3\n\nSubmission Field:\n${anchor(link)}\n`,
      [`Week 3_u${id}_attempt_2026-03-01-10-00-00_notes.txt`]: "Partner: Somebody Else (u1)",
    })),
  });
}
