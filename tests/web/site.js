// A served warehouse in a scratch folder, and a real headless Chromium that looks at it.
import assert from "node:assert/strict";
import { execFileSync, execSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { afterEach } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

export const program = resolve(process.env.VARVE_BUILD ?? "build", "varve");
const shell = (command) => execSync(command, { encoding: "utf8" }).trim();

/** Its pages share one profile, which is much quicker, and are closed after each test. */
export async function launch() {
  const browser = await chromium.launch({ executablePath: shell("command -v chromium || command -v chromium-browser") });
  const profile = await browser.newContext();
  afterEach(() => Promise.all(profile.pages().map((page) => page.close())));
  return { newPage: () => profile.newPage(), close: () => browser.close() };
}

export class Site {
  folder = mkdtempSync(join(tmpdir(), "varve-web-"));
  // Script errors, dialogs, breaches of the content policy and requests to anywhere else.
  mishaps = [];

  constructor() {
    const fresh = process.env.VARVE_TEST_FRESH_DB;
    const env = { ...process.env, XDG_CACHE_HOME: this.folder, VARVE_DB: fresh ? shell(fresh) : "warehouse.duckdb" };
    this.options = { cwd: this.folder, env };
  }

  write(name, text) {
    writeFileSync(join(this.folder, name), text);
  }

  /** Loads these lines as a CSV file, and gives the number of the load. */
  load(table, file, lines, ...flags) {
    this.write(file, `${lines.join("\n")}\n`);
    return JSON.parse(this.varve("load", table, file, ...flags, "--format", "json")).at(-1).load;
  }

  /** Runs SQL that may write, without varve. A file may still be held from the page's last request. */
  sql(statements) {
    const { VARVE_DB: db } = this.options.env;
    const duckdb = () => shell(`ldd '${program}' | awk '/libduckdb/ { print $3 }'`);
    const words = db.includes("://") ? [resolve("tests/warehouse.py"), "sql", db] : [resolve("bench/duck.py"), duckdb(), db];
    this.varve("apply");
    execFileSync("python3", [...words, statements], { ...this.options, stdio: "pipe" });
  }

  varve(...words) {
    return execFileSync(program, words, { ...this.options, encoding: "utf8", stdio: "pipe" });
  }

  async serve(port = "0") {
    this.server = spawn(program, ["serve", "--port", port], { ...this.options, stdio: ["ignore", "pipe", "inherit"] });
    process.on("exit", () => this.server.kill());
    const lines = createInterface({ input: this.server.stdout });
    [this.url] = await Promise.race([once(lines, "line"), once(lines, "close")]);
    assert.ok(this.url, "varve serve has ended");
  }

  async open(browser, path = "", { viewport, colorScheme } = {}) {
    const page = await browser.newPage();
    await Promise.all([viewport && page.setViewportSize(viewport), colorScheme && page.emulateMedia({ colorScheme })]);
    page.on("pageerror", (error) => this.mishaps.push(error.message));
    page.on("dialog", (dialog) => this.mishaps.push(dialog.message()) && dialog.dismiss());
    page.on("console", (line) => /Content Security|Trusted/.test(line.text()) && this.mishaps.push(line.text()));
    page.on("request", (request) => request.url().replace(/^blob:/, "").startsWith(this.url) || this.mishaps.push(request.url()));
    await page.goto(this.url + path);
    await settle(page);
    return page;
  }

  /** For a command that VARVE_FAULT pauses. */
  async untilStopped(child) {
    while (!/^State:\s+T/m.test(readFileSync(`/proc/${child.pid}/status`, "utf8"))) {
      await sleep(20);
    }
  }

  async pause() {
    const ended = once(this.server, "exit");
    this.server.kill();
    assert.equal((await ended)[0], 0);
  }

  async stop() {
    await this.pause();
    rmSync(this.folder, { recursive: true });
    assert.deepEqual(this.mishaps, []);
  }
}

export function settle(page) {
  return page.locator("main:not([data-fetching])").waitFor();
}

/** As when the user comes back from a terminal. */
export async function focus(page) {
  await Promise.all([page.waitForResponse(/revision/), page.evaluate(() => dispatchEvent(new Event("focus")))]);
}

/** Clicks the first such button on a page, or in a part of one. */
export async function download(place) {
  const button = place.getByText("Download CSV").first();
  const [saved] = await Promise.all([button.page().waitForEvent("download"), button.click()]);
  return { name: saved.suggestedFilename(), text: readFileSync(await saved.path(), "utf8") };
}

export async function type(page, label, text) {
  await page.getByLabel(label, { exact: true }).fill(text);
  await page.keyboard.press("Enter");
}

export async function follow(page, name) {
  await Promise.all([page.waitForEvent("load"), page.getByRole("link", { name, exact: true }).first().click()]);
  await settle(page);
}

// The text of a table's cells, by row.
export async function cells(page, label = "Rows") {
  await settle(page);
  return page.getByRole("region", { name: label, exact: true }).locator("tbody tr")
    .evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent)));
}
