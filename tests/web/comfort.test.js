// What could get in the way: waiting, failures, width, length, and redraws.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { test } from "node:test";
import { Site, cells, download, focus, launch, program } from "./site.js";

const browser = await launch();
const site = new Site();
await site.serve();

const LONG = "many words ".repeat(60);
const names = Array.from({ length: 80 }, (_, i) => `column_${i}`);
const wide = (day) => [`id,${names}`, ...Array.from({ length: 60 }, (_, id) =>
  `k${100 + id},${names.map((_, i) => (i === 77 ? `day ${day}` : i === 5 ? `${LONG}${id === 1 ? day : ""}` : `value ${i}`))}`)];
const deliver = (day) => site.load("wide", "wide.csv", wide(day), "--key", "id", "--at", `2024-01-0${day}`);
const isInside = (box, frame) => box.x >= frame.x && box.x + box.width <= frame.x + frame.width && box.y >= frame.y;
deliver(1);
deliver(2);

await test("on 80 columns the changes come first, and the key and the header stay in view", async () => {
  const page = await site.open(browser, "changes?table=wide");
  assert.deepEqual((await page.locator("th").allInnerTexts()).slice(0, 5), ["id", "change", "column_77", "column_5", "column_0"]);
  assert.deepEqual((await cells(page))[0].slice(0, 3), ["k100", "changed", "day 1→day 2"]);
  await page.getByRole("button", { name: "column_5: 1" }).click();
  assert.equal(await page.locator("th").nth(2).innerText(), "column_5");
  const region = page.getByRole("region", { name: "Rows" });
  await region.evaluate((node) => node.scrollTo(1e5, 1e5));
  for (const part of [page.getByRole("link", { name: "k149" }), page.getByRole("button", { name: "column_79" })]) {
    assert.ok(isInside(await part.boundingBox(), await region.boundingBox()));
  }
});

await test("a long value is shortened to where it differs, and opens", async () => {
  const page = await site.open(browser, "changes?table=wide");
  const now = page.locator("ins details").first();
  assert.match(await now.innerText(), /^….{1,20}words 2$/);
  await now.locator("summary").click();
  assert.equal((await now.innerText()).trim(), `${LONG}2`);
});

await test("a redraw keeps the focus, what is being typed, and both scroll positions", async () => {
  const page = await site.open(browser, "table?table=wide");
  const place = () => page.evaluate(() => [scrollY, document.querySelector(".scroll").scrollLeft, document.activeElement.value]);
  await page.getByLabel("Search").pressSequentially("half typ");
  await page.evaluate(() => [scrollTo(0, 120), document.querySelector(".scroll").scrollTo(900, 0)]);
  deliver(3);
  await focus(page);
  await page.getByText("day 3").first().waitFor();
  assert.deepEqual(await place(), [120, 900, "half typ"]);
});

await test("while a writer holds the file the page says so, and goes on by itself", async () => {
  site.write("wide.csv", `${wide(4).join("\n")}\n`);
  const writer = spawn(program, ["load", "wide", "wide.csv", "--at", "2024-01-04"],
    { ...site.options, env: { ...site.options.env, VARVE_FAULT: "12:stop" }, stdio: "ignore" });
  await site.untilStopped(writer);
  const page = await browser.newPage();
  await page.goto(`${site.url}table?table=wide`);
  await page.getByRole("heading", { name: "wide" }).waitFor();
  // A server lets it read meanwhile.
  await page.getByText(process.env.VARVE_TEST_FRESH_DB ? "day 3" : "Waiting for the warehouse").first().waitFor();
  writer.kill("SIGCONT");
  assert.equal((await once(writer, "exit"))[0], 0);
  assert.equal((await cells(page)).length, 50);
  assert.equal(await page.getByText("Waiting for the warehouse").isVisible(), false);
});

await test("an error can be tried again, and so can a download, which stays on the page", async () => {
  const page = await site.open(browser, "table?table=wide");
  const { port } = new URL(site.url);
  await site.pause();
  await page.getByText("Download CSV").click();
  await page.getByRole("alert").getByText("varve does not answer").waitFor();
  await site.serve(port);
  await Promise.all([page.waitForEvent("download"), page.getByText("Try again").click()]);
  await site.pause();
  await page.getByRole("button", { name: "Next" }).click();
  await page.getByText("Try again").waitFor();
  await site.serve(port);
  await page.getByText("Try again").click();
  assert.equal((await cells(page)).length, 10);
  assert.equal((await download(page)).text.split("\r\n").length, 62);
});

await test("six contract versions fit 1280 px, and keep their labels when narrow", async () => {
  const rule = (version) => `concat(${names.slice(0, 30).join(", ")}, '${version}')`;
  site.write("varve.yml", JSON.stringify({ contracts: [1, 2, 3, 4, 5, 6].map((version) =>
    ({ version, tables: { wide: { columns: ["id", "joined"], derive: { joined: rule(version) } } } })) }));
  site.varve("apply");
  const page = await site.open(browser, "contracts", { viewport: { width: 1280, height: 800 } });
  const overflow = () => page.getByRole("region", { name: "wide" }).evaluate((node) => node.scrollWidth - node.clientWidth);
  assert.equal(await overflow(), 0);
  await page.setViewportSize({ width: 360, height: 640 });
  assert.equal(await overflow(), 0);
  assert.equal(await page.locator("td").last().evaluate((cell) => getComputedStyle(cell, "::before").content), '"version 6"');
});

await test("a definition is laid out, and in view at any width", async () => {
  for (const width of [1280, 360]) {
    const page = await site.open(browser, "objects?name=his.wide", { viewport: { width, height: 800 } });
    const definition = page.getByRole("region", { name: "Definition" });
    assert.ok((await definition.innerText()).split("\n").length > names.length);
    assert.ok((await definition.boundingBox()).y < 500);
  }
});

await test("the largest odd load keeps its mark above its bar, and each kind has a shape of its own", async () => {
  for (const [day, rows] of [[1, 30], [2, 31], [3, 30], [4, 900]]) {
    site.load("odd", "odd.csv", ["id,v", ...Array.from({ length: rows }, (_, id) => `${id},${id === 0 ? day : ""}`)],
      "--key", "id", "--at", `2024-01-0${day}`);
  }
  const page = await site.open(browser, "loads?table=odd");
  const [mark, added, changed, removed] = await Promise.all(["odd", "added", "changed", "removed"].map((kind) =>
    page.locator(`.chart .${kind}`).evaluate((path) => ({ ...path.getBoundingClientRect().toJSON(), fill: getComputedStyle(path).fill }))));
  assert.ok(mark.height > 0 && mark.bottom <= Math.min(added.top, changed.top));
  assert.ok(removed.top >= added.bottom && changed.fill.startsWith("url"));
  assert.match((await cells(page, "Loads"))[0][1], /unusual/);
});

await test("no page broke a rule, and the server stops cleanly", async () => {
  await browser.close();
  await site.stop();
});
