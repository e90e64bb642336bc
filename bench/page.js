// Usage: node page.js RUNS URL...
// Opens each address in a real Chromium. Prints a line for each, with the fewest seconds until the view
// has asked its last question, and until all but those of the slow lane are answered and drawn.
import { execSync } from "node:child_process";
import { chromium } from "playwright-core";

const [runs, ...urls] = process.argv.slice(2);
const executablePath = execSync("command -v chromium || command -v chromium-browser", { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath });
const page = await browser.newPage();

function secondsTaken() {
  return new Promise((resolve) => requestAnimationFrame(() => setTimeout(() => {
    const quick = performance.getEntriesByType("resource").filter(({ name }) => !/findings|by-load/.test(name));
    const last = Math.max(...performance.getEntriesByType("resource").map(({ responseEnd }) => responseEnd));
    const drawing = performance.now() - last;
    resolve([last, Math.max(...quick.map(({ responseEnd }) => responseEnd))].map((end) => (end + drawing) / 1000));
  })));
}

for (const url of urls) {
  const timings = [];
  for (let run = 0; run < Number(runs); run++) {
    await page.goto(url);
    await page.waitForFunction(() => !document.querySelector("main").hasAttribute("data-fetching"));
    timings.push(await page.evaluate(secondsTaken));
    if (await page.getByRole("alert").count() > 0) {
      throw new Error(`${url}: ${await page.getByRole("alert").first().innerText()}`);
    }
  }
  console.log([0, 1].map((i) => Math.min(...timings.map((timing) => timing[i]))).join(" "));
}
await browser.close();
