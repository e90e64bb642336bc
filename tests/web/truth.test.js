// Where the page could show something untrue. Each test has tables of its own.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Site, cells, download, focus, follow, launch, settle, type } from "./site.js";

const browser = await launch();
const site = new Site();
await site.serve();

const model = { tables: {} };
function apply(tables, contracts = []) {
  Object.assign(model.tables, tables);
  model.contracts = contracts.length > 0 ? [...(model.contracts ?? []), ...contracts] : model.contracts;
  site.write("varve.yml", JSON.stringify(model));
  site.varve("apply");
}

function twoDays(table, ...flags) {
  return [site.load(table, "monday.csv", ["id,v", "1,a", "2,b"], "--key", "id", "--at", "2024-01-01", ...flags),
    site.load(table, "tuesday.csv", ["id,v", "1,c", "2,b"], "--at", "2024-01-02")];
}

await test("a download has what was typed, also without Enter, and its name says so", async () => {
  twoDays("saved");
  const page = await site.open(browser, "table?table=saved");
  assert.match((await download(page)).name, /^saved_as-of-\d{4}-\d\d-\d\dT\d{6}Z\.csv$/);
  await page.getByLabel("Time in UTC").fill("2024-01-01 09:00");
  assert.deepEqual(await download(page), { name: "saved_at-2024-01-01T0900.csv", text: '\ufeff"id","v"\r\n"1","a"\r\n"2","b"\r\n' });
  await page.getByLabel("Search").fill("b");
  assert.deepEqual(await download(page), { name: "saved_at-2024-01-01T0900_filtered.csv", text: '\ufeff"id","v"\r\n"2","b"\r\n' });
});

await test("an undo is no delivery, and the withdrawn load is marked everywhere", async () => {
  const [, wrong] = twoDays("undone");
  site.varve("undo", "undone");
  const page = await site.open(browser, "?filter=undone");
  assert.equal((await cells(page, "Tables"))[0][2], "2024-01-01monday.csv, 2 rows2 added");
  await follow(page, "undone");
  await page.getByRole("slider", { name: "As known at" }).press("ArrowLeft");
  await page.getByText(`load ${wrong + 1} · undo of load ${wrong} (tuesday.csv) · 2024-01-02`).waitFor();
  await follow(page, "Loads");
  assert.deepEqual((await cells(page, "Loads")).map((row) => [row[1], row[4]]),
    [[`undo of load ${wrong} (tuesday.csv)`, ""], [`tuesday.csvwithdrawn by load ${wrong + 1}`, "2"], ["monday.csv", "2"]]);
  await follow(page, "Changes");
  await page.getByText(`is an undo of load ${wrong}`).waitFor();
  await page.getByLabel("Load", { exact: true }).selectOption({ label: `load ${wrong} · tuesday.csv · 2024-01-02 · withdrawn by load ${wrong + 1}` });
  await page.getByText("These changes no longer count.").waitFor();
});

await test("each time that is shown gives the same rows when it is typed", async () => {
  apply({ zoned: { key: ["id"], time_zone: "America/New_York" } });
  // A midnight, both of the hours that the clocks show twice, and a fraction.
  const times = ["2024-11-02", "2024-11-03 01:30-04:00", "2024-11-03 01:30-05:00", "2024-11-04 09:00:00.000123-05:00"];
  times.forEach((at, i) => site.load("zoned", "zoned.csv", ["id,v", `1,${i}`], "--at", at));
  const key = await site.open(browser, "key?table=zoned&key=1");
  assert.deepEqual((await cells(key, "Versions")).map((row) => row[1]), times);
  const page = await site.open(browser, "table?table=zoned");
  for (const [typed, i] of [...times.map((time, i) => [time, i]), ["2024-11-03 01:30", 1], ["2024-11-04 09:00", 2]]) {
    await type(page, "Time in America/New_York", typed);
    assert.deepEqual(await cells(page), [["1", `${i}`]]);
    assert.equal(await page.getByRole("slider", { name: "Time", exact: true }).inputValue(), `${i}`);
    await type(key, "Time in America/New_York", typed);
    assert.match(await key.getByRole("region", { name: "Values" }).innerText(), new RegExp(`^Version ${i + 1} `));
  }
});

await test("a snapshot says that an erasure changed it, or that it fails verification, and counts its rows once", async () => {
  apply({ firms: { key: ["id"], entity_column: "firm" } });
  site.load("firms", "north.csv", ["id,v", "1,a", "2,b"], "--entity", "north", "--at", "2023-01-02");
  site.load("firms", "south.csv", ["id,v", "1,c"], "--entity", "south", "--at", "2023-01-02");
  site.varve("snapshot", "create", "--date", "2023-01-01", "--at", "2023-01-01T12:00Z");
  site.varve("snapshot", "create", "--date", "2023-01-02", "--at", "2023-01-02T12:00Z");
  const page = await site.open(browser, "snapshots?snapshot=2&table=firms");
  await page.getByText("Verified: its rows are those that were reported").waitFor();
  await page.getByText("firms has 3 rows in all.").waitFor();
  assert.deepEqual((await cells(page, "Deliveries")).map((row) => row.slice(0, 2)), [["firms", "north"], ["firms", "south"]]);
  assert.match((await download(page)).name, /^firms_changes_snapshot-2\.csv$/);
  site.varve("erase", "firms", "2", "north", "--yes");
  await focus(page);
  await page.getByText(/An erasure changed firms on .* It had 3 rows, and has 2 rows\./).waitFor();
  await page.getByText("nothing but the erasure").waitFor();
  await follow(page, "Snapshots");
  assert.deepEqual((await cells(page, "Snapshots")).map((row) => row.at(-1)), ["", "changed by an erasure"]);
  site.sql("UPDATE varve_store.firms__versions SET v = 'z' WHERE v = 'c'");
  await follow(page, "Snapshot 2");
  assert.match(await page.getByRole("alert").innerText(), /fails verification[^]*firms: values or their types differ/);
  assert.doesNotMatch(await page.innerText("main"), /✓/);
  site.varve("snapshot", "drop", "2", "--yes");
  site.varve("snapshot", "drop", "1", "--yes");
});

await test("an erasure that the first release did not record may have changed a snapshot, if it came later and from its table", async () => {
  const page = await site.open(browser, "snapshots");
  site.load("staff", "staff.csv", ["id", "1", "2", "3"], "--key", "id", "--at", "2023-01-02");
  site.varve("erase", "staff", "1", "--yes");
  site.varve("snapshot", "create", "--date", "2023-01-03", "--at", "2023-01-03T12:00Z");
  site.load("guests", "guests.csv", ["id", "1", "2"], "--key", "id", "--at", "2023-01-02");
  site.varve("erase", "guests", "1", "--yes");
  site.varve("erase", "staff", "2", "--yes");
  const { load } = JSON.parse(site.varve("log", "staff", "--format", "json")).at(-1);
  site.sql("DELETE FROM varve_meta.snapshot_erasures; UPDATE varve_meta.loads SET versions = NULL WHERE mode = 'erase' AND table_name <> 'firms'");
  await focus(page);
  await follow(page, "Snapshot 3");
  assert.deepEqual(await page.getByText("may have changed").allInnerTexts(),
    [`Load ${load} erased from staff afterwards, which may have changed these rows.`]);
  site.varve("snapshot", "drop", "3", "--yes");
});

await test("rows under a contract have an address and a control, also those of a table that is only published", async () => {
  site.load("loan", "loan.csv", ["id,State,size", "1,A,s", "2,C,l"], "--key", "id", "--at", "2024-01-01");
  apply({}, [
    { version: 1, tables: { loan: { columns: ["id", "State", "size"], map: { State: 'lower("State")' } } } },
    { version: 2, tables: { loan: { columns: ["ID", "status"], renamed: { status: "State" }, where: "id = '1'" },
      closed: { from: "loan", columns: ["id"], where: "id = '2'" } } }]);
  const page = await site.open(browser, "table?table=loan&contract=1&rules=1");
  assert.deepEqual(await cells(page), [["1", "a", "s"], ["2", "c", "l"]]);
  await page.getByLabel("Rules").selectOption("");
  assert.deepEqual(await cells(page), [["1", "a", "s"]]);
  await page.getByLabel("Shown as").selectOption("");
  assert.deepEqual((await cells(page)).map((row) => row[1]), ["A", "C"]);
  const published = await site.open(browser, "table?table=closed");
  assert.deepEqual(await cells(published), [["2"]]);
  assert.equal(await published.getByRole("slider", { name: "Time", exact: true }).getAttribute("max"), "1");
});

await test("a column is dropped only if it is neither renamed nor spelled in another case", async () => {
  const page = await site.open(browser, "contracts");
  assert.deepEqual((await cells(page, "loan")).slice(0, 3), [
    ["column ID", "id", "IDrenamed"], ["column status", "State", "statusrenamed"], ["column size", "size", "dropped"]]);
  await follow(page, "version 2");
  assert.deepEqual(await cells(page), [["1", "a"]]);
});

await test("an added column is added whichever version is chosen first, and a dot does not mix up two objects", async () => {
  site.sql(`CREATE SCHEMA "a.b"; CREATE SCHEMA a; CREATE TABLE "a.b".c (first INTEGER); CREATE TABLE a."b.c" (second INTEGER)`);
  site.sql(`ALTER TABLE "a.b".c ADD COLUMN more INTEGER`);
  site.varve("apply");
  const page = await site.open(browser, "objects");
  await follow(page, "c");
  assert.match(await page.getByRole("region", { name: "Definition" }).innerText(), /\n +"?first/);
  await page.getByLabel("Version").selectOption("1");
  await page.getByLabel("Compare with").selectOption("2");
  assert.deepEqual((await cells(page, "Comparison")).filter((row) => /more/.test(row)).map(([left, right]) => [left, right[0]]), [["", "+"]]);
});

await test("a new check, snapshot and contract each appear on focus", async () => {
  const pages = await Promise.all(["errors?table=saved", "snapshots", "contracts"].map((path) => site.open(browser, path)));
  const steps = [[() => apply({ saved: { key: ["id"], checks: { not_c: "v <> 'c'" } } }), "check not_c failed"],
    [() => site.varve("snapshot", "create", "--date", "2024-01-02"), "Snapshot 4"],
    [() => apply({}, [{ version: 3, tables: { saved: { columns: ["id"] } } }]), "version 3"]];
  for (const [i, [write, text]] of steps.entries()) {
    await focus(pages[i]);
    await settle(pages[i]);
    assert.equal(await pages[i].getByText(text).count(), 0);
    write();
    await focus(pages[i]);
    await pages[i].getByText(text).first().waitFor();
  }
});

await test("a key with empty text is not the one with NULL", async () => {
  const rows = [["", "blank"], [null, "none"], ["NULL", "word"]];
  site.load("pair", "pair.jsonl", rows.map(([b, v]) => JSON.stringify({ a: 1, b, v })), "--key", "a,b");
  for (const [b, v] of rows) {
    const page = await site.open(browser, "table?table=pair");
    await Promise.all([page.waitForEvent("load"), page.locator("tr", { hasText: v }).getByRole("link").click()]);
    assert.deepEqual((await cells(page, "Versions")).map((row) => row[3]), [v], `${b}`);
  }
});

await test("a column called _old_price is shown", async () => {
  site.load("priced", "priced.csv", ["id,price,_old_price", "1,5,4"], "--key", "id", "--at", "2024-01-01");
  site.load("priced", "priced.csv", ["id,price,_old_price", "1,6,5"], "--at", "2024-01-02");
  const page = await site.open(browser, "changes?table=priced&sort=_old_price&search=6");
  assert.deepEqual(await page.locator("th").allInnerTexts(), ["id", "change", "price", "_old_price"]);
  assert.deepEqual(await cells(page), [["1", "changed", "5→6", "4→5"]]);
});

await test("a load before an overwrite says that it was overwritten", async () => {
  const [, lost] = twoDays("wiped");
  site.load("wiped", "anew.csv", ["id,v", "1,z"], "--mode", "overwrite", "--at", "2024-01-03", "--yes");
  const page = await site.open(browser, `changes?table=wiped&load=${lost}`);
  assert.match(await page.innerText("main"), new RegExp(`Load ${lost + 1} overwrote the history that load ${lost} had made`));
  assert.doesNotMatch(await page.innerText("main"), /Nothing changed|0 added/);
});

await test("the time slider stops at each batch and each event", async () => {
  const lines = ["id,v,at", "1,a,2024-01-01", "1,b,2024-01-02", "1,c,2024-01-03"];
  site.load("batched", "many.csv", lines, "--key", "id", "--batch-column", "at");
  site.load("events", "many.csv", lines, "--key", "id", "--mode", "delta", "--time-column", "at", "--at", "2024-01-03");
  for (const table of ["batched", "events"]) {
    const page = await site.open(browser, `table?table=${table}`);
    for (const [key, value] of [["Home", "a"], ["ArrowRight", "b"], ["ArrowRight", "c"]]) {
      await page.getByRole("slider", { name: "Time", exact: true }).press(key);
      assert.equal((await cells(page))[0][1], value, table);
    }
  }
  const page = await site.open(browser, "changes?table=events&each=true");
  assert.deepEqual((await cells(page)).map((row) => row[2].slice(0, 10)), ["2024-01-01", "2024-01-02", "2024-01-03"]);
});

await test("no page broke a rule, and the server stops cleanly", async () => {
  await browser.close();
  await site.stop();
});
