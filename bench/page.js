// Usage: node page.js RUNS URL...
// Opens each address in a real Chromium. Prints a line for each, with the fewest seconds from the start
// of the navigation until it is drawn, and until its totals and a snapshot's verdict have come too.
import { execSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

// Longer than the server holds the warehouse, so that each view has to open it.
const REST_MILLISECONDS = 500;

function watch() {
  const slow = /^(Not verified yet|Looking for them)/;
  const painted = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(() => resolve(performance.now() / 1000))));
  let drawn;
  window.timing = new Promise((resolve) => new MutationObserver(() => {
    if (document.querySelector("h1") && [...document.querySelectorAll("[aria-busy]")].every(({ textContent }) => slow.test(textContent))) {
      drawn ??= painted();
    }
    if (drawn && !document.querySelector("[data-fetching]")) {
      resolve(Promise.all([drawn, painted()]));
    }
  }).observe(document, { subtree: true, childList: true, attributeFilter: ["data-fetching", "aria-busy"] }));
}

const [runs, ...urls] = process.argv.slice(2);
const executablePath = execSync("command -v chromium || command -v chromium-browser", { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath });
const page = await browser.newPage();
await page.addInitScript(watch);
for (const url of urls) {
  const timings = [];
  for (let run = 0; run < Number(runs); run++) {
    await sleep(REST_MILLISECONDS);
    await page.goto(url);
    timings.push(await page.evaluate(() => window.timing));
    if (await page.getByRole("alert").count() > 0) {
      throw new Error(`${url}: ${await page.getByRole("alert").first().innerText()}`);
    }
  }
  console.log([0, 1].map((i) => Math.min(...timings.map((timing) => timing[i]))).join(" "));
}
await browser.close();
