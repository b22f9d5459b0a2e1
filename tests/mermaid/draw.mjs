// Draws the diagrams on standard input with each version of Mermaid, and fails if one comes out
// broken. A line `%% next` ends a diagram. With a folder as its argument, it leaves pictures there.

import { execSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const VERSIONS = ["mermaid-11", "mermaid-13"];

const folder = process.argv[2];
const diagrams = readFileSync(0, "utf8").split("%% next\n").filter((text) => text.trim());

/** Runs in the page. Returns what is wrong with the picture. */
async function draw(source) {
  document.body.innerHTML = "";
  try {
    document.body.innerHTML = (await mermaid.render("picture", source)).svg;
  } catch (error) {
    return [error.message];
  }
  const faults = [];
  const lines = source.split("\n");
  const arrows = lines.filter((line) => line.includes(" --> "));
  const paths = [...document.querySelectorAll(".edgePaths path")].filter((path) => !path.closest("marker"));
  const drawn = paths.filter((path) => !/NaN/.test(path.getAttribute("d")) && path.getTotalLength() > 0);
  if (drawn.length < arrows.length) {
    faults.push(`${drawn.length} of ${arrows.length} arrows are drawn`);
  }
  const squeeze = (text) => text.replace(/\s/g, "");
  const shown = squeeze([...document.querySelectorAll("svg > g")].map((group) => group.textContent).join(""));
  for (const line of lines) {
    const words = line.match(/ : (.*)/)?.[1] ?? line.match(/state "(.*)" as/)?.[1] ?? "";
    const plain = words.replaceAll("<br>", "").replace(/#(\d+);/g, (_, code) => String.fromCodePoint(code));
    if (!shown.includes(squeeze(plain))) {
      faults.push(`\`${plain}\` is missing`);
    }
  }
  return faults;
}

const browser = await chromium.launch({ executablePath: execSync("command -v chromium").toString().trim() });
let failures = 0;
for (const version of VERSIONS) {
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
  await page.addScriptTag({ path: fileURLToPath(import.meta.resolve(`${version}/dist/mermaid.min.js`)) });
  for (const [number, source] of diagrams.entries()) {
    const faults = await page.evaluate(draw, source);
    if (faults.length > 0) {
      failures += 1;
      console.log(`${version}, diagram ${number}: ${faults.join("; ")}`);
    }
    if (folder) {
      await page.screenshot({ path: `${folder}/${number}-${version}.png`, fullPage: true });
    }
  }
}
await browser.close();
console.log(`${diagrams.length} diagrams in ${VERSIONS.length} versions: ${failures} broken`);
process.exit(failures > 0 || diagrams.length === 0 ? 1 : 0);
