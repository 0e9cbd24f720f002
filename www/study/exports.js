// A finished study's downloads: everything in a zip file, or one figure.

import { linkTo } from "../address.js";
import { fetching } from "../files.js";
import { button, download, fileNameOf, setText } from "../views/dom.js";
import { toPng } from "../views/downloads.js";

/** From the 96 dots an inch of SVG to the 600 that journals ask for. */
const PRINT_SHARPNESS = 6.25;

/** @param {string} svg */
const toPdf = async (svg) => (await fetching(import("../paper/pdf.js"))).toPdf(svg);

/** @param {[string, string][]} files */
async function zipWithPdfs(files) {
  /** @type {[string, Uint8Array][]} */
  const pdfs = [];
  for (const [name, svg] of files.filter(([name]) => name.endsWith(".svg"))) {
    await toPdf(svg).then(
      (pdf) => pdfs.push([name.replace(/svg$/, "pdf"), pdf]),
      (error) =>
        setText("problem", `The export has some figures as SVG, but not as PDF: ${error.message}`),
    );
  }
  return (await fetching(import("../paper/zip.js"))).zipped([...files, ...pdfs]);
}

/** @param {import("../router.js").Router} router */
export function offerExports(router) {
  async function files() {
    const found = await router.study?.job.ask("export", linkTo(router.active.status.link ?? ""));
    if (!found) throw new Error("the study has stopped.");
    return found;
  }
  async function figure() {
    const [[name, svg]] = await files();
    if (!name.endsWith(".svg")) throw new Error("these tests have no figure.");
    return svg;
  }
  /** @type {(id: string, ending: string, produce: () => Promise<Blob | Uint8Array | string>) => HTMLButtonElement} */
  const offer = (id, ending, produce) =>
    button(id, () => {
      const { env, ownName } = router.active.description;
      const name = `${fileNameOf(ownName ?? env)}-${router.kind}.${ending}`;
      const notice = ending === "zip" ? "problem" : "figure-problem";
      setText(notice, "");
      produce().then(
        (contents) => download(name, contents),
        (error) => setText(notice, `That did not work: ${error.message}`),
      );
    });
  const buttons = [
    offer("study-export", "zip", async () => zipWithPdfs(await files())),
    offer("study-svg", "svg", figure),
    offer("study-pdf", "pdf", async () => toPdf(await figure())),
    offer("study-png", "png", async () => toPng(await figure(), PRINT_SHARPNESS)),
  ];
  router.followStudy(["spec", "relabel"], () => setText("figure-problem", ""));
  router.followStudy(["progress"], ({ state }) =>
    buttons.forEach((each) => (each.disabled = state !== "done")),
  );
}
