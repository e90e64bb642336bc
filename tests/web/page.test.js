// Clicks through every view, with markup and quotes in a table's name, its columns and its values.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Site, cells, download, focus, follow, launch, settle, type } from "./site.js";

// Trino's file metastore does not list a name with a quote or a slash: see docs/reference/trino.md.
const TABLE = process.env.VARVE_TEST_ENGINE === "trino" ? "<i>odd&amp;" : "<i>o'dd\"&</i>";
const COLUMN = "<img src=x onerror=alert(1)>\"'";
const VALUE = "<script>alert('x')</script>\"&amp;";
const KEY = "a&key=b#\"<u>";
const NAMED = `table=${encodeURIComponent(TABLE)}`;

const csv = (rows) => rows.map((row) => `${row.map((cell) => `"${String(cell).replaceAll('"', '""')}"`)}\n`).join("");
const filler = (count, text) => Array.from({ length: count }, (_, i) => [`k${100 + i}`, text, i]);

function deliver(site, day, rows, more = []) {
  site.write(`day${day}.csv`, csv([["id", COLUMN, "n", ...more], ...rows.map((row) => [...row, ...more])]));
  site.varve("load", TABLE, `day${day}.csv`, "--at", `2024-01-0${day}`);
}

function fill(site) {
  const published = (version, terms) => ({ version, tables: { [TABLE]: terms } });
  site.write("varve.yml", JSON.stringify({
    tables: { [TABLE]: { key: ["id"], bad_rows: "reject", columns: { n: { type: "integer" } }, checks: { "<b>small": "n < 900" } } },
    contracts: [published(1, { columns: ["id", COLUMN] }), published(2, { columns: ["id", "n"], where: "n <> 3" })],
  }));
  deliver(site, 1, [[KEY, "first", 1], ...filler(60, "x")]);
  deliver(site, 2, [[KEY, VALUE, 1], ...filler(60, "x")]);
  site.varve("snapshot", "create", "--date", "2024-01-02", "--contract", "1");
  deliver(site, 3, filler(60, "x"));
  deliver(site, 4, [[KEY, VALUE, 999], ["bad", "x", "<b>"], ...filler(60, "y")], ["<new>"]);
}

const browser = await launch();
const site = new Site();
await site.serve();

await test("an empty warehouse says what to do, and the page shows loads made while it is open", async () => {
  const page = await site.open(browser);
  assert.match(await page.innerText("main"), /varve load/);
  fill(site);
  await focus(page);
  await page.getByRole("link", { name: TABLE }).waitFor();
  assert.deepEqual((await cells(page, "Tables"))[0].slice(0, 3),
    [TABLE, "unusual", "2024-01-04day4.csv, 62 rows1 added, 60 changed, 1 rejected"]);
});

await test("the overview marks the odd load, and leads to its changes", async () => {
  const page = await site.open(browser);
  assert.equal(await page.locator(".chart svg").getAttribute("aria-label"),
    "4 times with a delivery, from 2024-01-01; unusual 2024-01-04");
  await follow(page, "2024-01-04");
  assert.deepEqual(await page.getByRole("list", { name: "Changes by column" }).locator("li").allInnerTexts(),
    [`${COLUMN}: 60`, "<new>: 60"]);
  assert.deepEqual((await cells(page))[1], ["k100", "changed", "x→y", "NULL→<new>", "0"]);
});

await test("the sliders move through both times by keyboard, and the URL keeps the place", async () => {
  const page = await site.open(browser);
  await follow(page, TABLE);
  assert.deepEqual((await cells(page))[0], [KEY, VALUE, "999", "<new>"]);
  await page.getByRole("slider", { name: "Time", exact: true }).press("Home");
  assert.deepEqual((await cells(page))[0], [KEY, "first", "1", "NULL"]);
  for (const key of ["End", "Tab", "Home", "ArrowRight"]) {
    await page.keyboard.press(key);
  }
  assert.deepEqual((await cells(page))[0], [KEY, VALUE, "1"]);
  await page.reload();
  assert.deepEqual((await cells(page))[0], [KEY, VALUE, "1"]);
});

await test("rows are paged, sorted, searched and downloaded", async () => {
  const page = await site.open(browser, `table?${NAMED}`);
  await page.getByText("Rows 1–50 of 61").waitFor();
  await page.getByRole("button", { name: "Next" }).press("Enter");
  assert.equal((await cells(page)).length, 11);
  await page.getByRole("button", { name: COLUMN }).press("Enter");
  await settle(page);
  await page.keyboard.press("Enter");
  assert.equal((await cells(page))[0][0], "k100");
  await page.getByLabel("Search").fill("ALERT('x");
  await page.keyboard.press("Enter");
  assert.deepEqual((await cells(page)).map(([key]) => key), [KEY]);
  assert.ok((await download(page)).text.includes(csv([[KEY, VALUE]]).trim()));
});

await test("a key's timeline shows its gap, what changed and where each version came from", async () => {
  const page = await site.open(browser, `table?${NAMED}`);
  await follow(page, KEY);
  assert.deepEqual(await cells(page, "Versions"), [
    ["1", "2024-01-01", "2024-01-02", "first", "1", "NULL", "1", "day1.csv, line 2"],
    ["2", "2024-01-02", "2024-01-03", VALUE, "1", "NULL", "2", "day2.csv, line 2"],
    ["Absent from 2024-01-03 to 2024-01-04"],
    ["3", "2024-01-04", "open", VALUE, "999", "<new>", "4", "day4.csv, line 2"]]);
  assert.deepEqual(await page.locator("td mark").allInnerTexts(), [VALUE, "999", "<new>"]);
  assert.equal(await page.locator(".timeline .absent").count(), 1);
});

await test("changes compare two times, and errors list rejected rows and failed checks", async () => {
  const page = await site.open(browser, `changes?${NAMED}`);
  await type(page, "Or from, in UTC", "2024-01-01");
  await type(page, "To, in UTC", "2024-01-02");
  assert.deepEqual(await cells(page), [[KEY, "changed", `first→${VALUE}`, "1", "NULL"]]);
  await follow(page, "Errors");
  const reasons = (await cells(page)).map((row) => row[3]).join("\n");
  assert.match(reasons, /<b>small/);
  assert.match(reasons, /"<b>"/);
});

await test("contracts stand side by side, and a snapshot shows its deliveries and rows", async () => {
  const page = await site.open(browser);
  await follow(page, "Contracts");
  assert.deepEqual((await cells(page, TABLE)).slice(1), [
    [`column ${COLUMN}`, COLUMN, "dropped"], ["column n", "", "nnew"], ["from", TABLE, TABLE], ["where", "", "n <> 3new"]]);
  await follow(page, "Snapshots");
  await follow(page, "Snapshot 1");
  // The latest rules drop one of the 61 rows.
  await page.getByText(`${TABLE} has 60 rows in all.`).waitFor();
  assert.deepEqual((await cells(page, "Deliveries"))[0].slice(0, 4), [TABLE, "", "2", "2024-01-02"]);
  assert.deepEqual((await cells(page, "In the snapshot"))[0], [KEY, VALUE]);
});

await test("an object has a definition, and two of its versions stand side by side", async () => {
  const page = await site.open(browser);
  await follow(page, "Objects");
  await follow(page, `${TABLE}_current`);
  assert.match(await page.getByRole("region", { name: "Definition" }).innerText(), /<new>/);
  await page.getByLabel("Compare with").selectOption("1");
  const lines = await cells(page, "Comparison");
  assert.ok(lines.some(([, right]) => /^\+.*<new>/.test(right)) && !lines.some(([left]) => left.includes("<new>")));
});

await test("a wrong address shows the reason", async () => {
  const page = await site.open(browser, `table?${NAMED}&at=%3Cb%3Esoon`);
  assert.match(await page.getByRole("alert").innerText(), /<b>soon/);
});

await test("each view fits a narrow window, follows the dark scheme, and holds no stored markup", async () => {
  const longName = `${"a_long_name_".repeat(8)}.csv`;
  site.write(longName, readFileSync(`${site.folder}/day4.csv`));
  site.varve("load", TABLE, longName, "--at", "2024-01-09");
  const views = ["", `table?${NAMED}`, `key?${NAMED}&key=${encodeURIComponent(KEY)}`, `changes?${NAMED}`,
    `loads?${NAMED}`, `errors?${NAMED}`, "lineage", "contracts", "snapshots", "snapshots?snapshot=1",
    `objects?name=${encodeURIComponent(`his.${TABLE}`)}`];
  for (const view of views) {
    const page = await site.open(browser, view, { viewport: { width: 360, height: 640 }, colorScheme: "dark" });
    const seen = await page.evaluate(() => ({
      width: document.documentElement.scrollWidth,
      isDark: getComputedStyle(document.body).backgroundColor.match(/\d+/g).slice(0, 3).every((part) => part < 64),
      strays: document.querySelectorAll("main :is(i, b, u, img, script, [role=alert])").length,
    }));
    assert.deepEqual(seen, { width: 360, isDark: true, strays: 0 }, view);
    await page.close();
  }
});

await test("a prune is no delivery, and the time slider starts after it", async () => {
  for (const day of [1, 2, 3]) {
    site.write("short.csv", `id,v\n1,day ${day}\n`);
    site.varve("load", "short", "short.csv", "--key", "id", "--at", `2024-02-0${day}`);
  }
  site.varve("prune", "short", "--before", "2024-02-01T12:00", "--yes");
  const page = await site.open(browser);
  assert.match(await page.locator("tr", { hasText: "short.csv" }).locator("svg").getAttribute("aria-label"), /^3 times/);
  await follow(page, "short");
  await page.getByRole("slider", { name: "Time", exact: true }).press("Home");
  assert.deepEqual(await cells(page), [["1", "day 2"]]);
});

await test("no page broke a rule, and the server stops cleanly", async () => {
  await browser.close();
  await site.stop();
});
