// The views of a whole warehouse, after a night that went partly wrong.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Site, cells, download, follow, launch, type } from "./site.js";

const browser = await launch();
const site = new Site();
await site.serve();

const today = Date.now();
const day = (ago) => new Date(today - ago * 864e5).toISOString().slice(0, 10);
const drop = (table, ago, lines) => site.write(`${table}_${day(ago)}.csv`, `${lines.join("\n")}\n`);
const daily = (table, more) => ({ key: ["id"], every: "1 day", grace: "2 days", source: { files: `${table}_*.csv`, at: "name" }, ...more });

site.write("varve.yml", JSON.stringify({
  tables: {
    area: daily("area"), customer: daily("customer"), stock: daily("stock"),
    sale: daily("sale", { references: { customer: ["buyer"] }, columns: { amount: { type: "integer" } } }),
    spend: { key: ["buyer"], derived: "SELECT buyer, count(*) AS sales FROM sale GROUP BY buyer" },
  },
  views: { top: { sql: "SELECT * FROM his.spend_current" } },
  contracts: [{ version: 1, tables: { sale: { columns: ["id", "amount"] } } }],
}));
drop("area", 0, ["id", "1"]);
drop("stock", 6, ["id", "1"]);
drop("customer", 4, ["id,city", '"1,a",Oslo']);
drop("customer", 1, ["id,city", '"1,a",Turku']);
drop("sale", 4, ["id,note,buyer,amount", '1,x,"1,a",10', "2,x,other,20"]);
drop("sale", 1, ["id,note,buyer,amount", '1,x,"1,a",11', '2,x,"1,a",20']);
site.varve("sync");
site.varve("snapshot", "create", "--date", day(2));
drop("sale", 3, ["id,note,buyer,amount", '1,x,"1,a",15', "2,x,other,20", "3,x,other,30"]);
drop("customer", 0, ["id,city", "1,a", "1,b"]);
assert.throws(() => site.varve("sync"), { status: 3 });

await test("the overview has what needs attention first, a filter, and the last syncs with their refusals", async () => {
  const page = await site.open(browser);
  const states = async () => (await cells(page, "Tables")).map((row) => row.slice(0, 2).join(" "));
  await page.getByText("2 of 5 tables need attention.").waitFor();
  assert.deepEqual(await states(), ["customer refused", "stock late", "sale ok", "area ok", "spend ok"]);
  assert.match(await page.getByRole("region", { name: "Last syncs" }).innerText(),
    new RegExp(`1 refused\\s+refused customer, customer_${day(0)}.csv[^]*duplicate key[^]*--duplicates[^]*7 loads`));
  await page.getByLabel("State").selectOption("attention");
  assert.deepEqual(await states(), ["customer refused", "stock late"]);
  await page.getByLabel("Filter").pressSequentially("STOC");
  assert.deepEqual(await states(), ["stock late"]);
  await page.waitForURL(/filter=STOC/);
});

await test("a missing night is a gap in the chart, between the bars of its neighbours", async () => {
  const page = await site.open(browser, "loads?table=customer");
  await page.getByText(`Missing: ${day(3)} to ${day(2)}.`).waitFor();
  const [before, after, gap] = await page.locator(".chart :is(rect, .missing)").evaluateAll((marks) =>
    marks.sort((a, b) => b.tagName.localeCompare(a.tagName)).map((mark) => mark.getBoundingClientRect().toJSON()));
  assert.ok(before.right < gap.left && gap.right < after.left && after.left - before.right > 2 * before.width);
});

await test("a key shows its values first, and its references stay at the same time", async () => {
  const page = await site.open(browser, `key?table=sale&key=1&at=${day(4)}`);
  const values = () => page.locator(".values .value").allInnerTexts();
  assert.deepEqual(await page.locator("th").allInnerTexts(), ["version", "from", "to", "amount", "note", "buyer", "load", "came from"]);
  await follow(page, "→ customer");
  assert.deepEqual(await values(), ["1,a", "Oslo"]);
  await follow(page, "sale by buyer");
  assert.deepEqual((await cells(page)).map(([id]) => id), ["1"]);
  await type(page, "Time in UTC", day(1));
  assert.deepEqual((await cells(page)).map(([id]) => id), ["1", "2"]);
  await follow(page, "2");
  await follow(page, "→ customer");
  assert.deepEqual(await values(), ["1,a", "Turku"]);
});

await test("a snapshot stands beside its restated form, with the differences and their cause", async () => {
  const page = await site.open(browser, "snapshots?snapshot=1");
  assert.deepEqual(await cells(page, "In the snapshot"), [["1", "10"], ["2", "20"]]);
  assert.deepEqual(await cells(page, "Restated"), [["1", "15"], ["2", "20"], ["3", "30"]]);
  assert.deepEqual(await cells(page, "Differences"), [["1", "changed", "10→15"], ["3", "added", "30"]]);
  assert.deepEqual((await cells(page, "Causes")).map((row) => row.slice(1, 5)), [["sale", `sale_${day(3)}.csv`, day(3), "1 added, 1 changed"]]);
  const [left, right] = await Promise.all(["In the snapshot", "Restated"].map((name) => page.getByRole("region", { name }).boundingBox()));
  assert.ok(left.y === right.y && left.x + left.width <= right.x);
  await page.getByRole("button", { name: "change", exact: true }).click();
  assert.deepEqual((await cells(page, "Differences")).map((row) => row[1]), ["added", "changed"]);
  assert.equal((await cells(page, "Restated")).length, 3);
  assert.equal((await download(page.locator("section", { hasText: "Restated" }).last())).name, "sale_snapshot-1_restated.csv");
});

await test("the picture has each thing to the right of what feeds it, and can be narrowed", async () => {
  const page = await site.open(browser, "lineage");
  const nodes = () => page.locator(".node").evaluateAll((all) =>
    all.map((node) => [node.querySelector("title").textContent, Number(node.querySelector("rect").getAttribute("x"))]));
  assert.ok((await nodes()).some(([title]) => title === "stock: table · late, reads stock_*.csv"));
  await page.getByLabel("Only what feeds or follows").fill("spend");
  assert.deepEqual((await nodes()).sort((a, b) => a[1] - b[1]).map(([title]) => title),
    ["sale_*.csv: files", "sale: table, reads sale_*.csv", "spend: derived table, reads sale", "top: view, reads spend"]);
  assert.equal(await page.locator(".arrow").count(), 3);
  await page.getByLabel("Only what feeds or follows").fill("pub_v1");
  await follow(page, "pub_v1.sale: contract, reads sale");
  assert.deepEqual(await cells(page), [["1", "11"], ["2", "20"]]);
});

await test("no page broke a rule, and the server stops cleanly", async () => {
  await browser.close();
  await site.stop();
});
