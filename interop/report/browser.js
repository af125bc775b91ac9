// Checks $REPORT.html against $REPORT.json, which come from one run of `latkex compare`.

const assert = require("node:assert/strict");
const { after, before, test } = require("node:test");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

const { CHROMIUM, REPORT, SCREENSHOTS } = process.env;
const { machine, results } = require(`${REPORT}.json`);
const address = pathToFileURL(`${REPORT}.html`).href;
const named = Object.fromEntries(results.map((result) => [result.name, result]));
const bytes = (result) => result.message_bytes.reduce((sum, size) => sum + size);
const isUnfit = (result) => result.broken || (result.log2_failure ?? -Infinity) > -16;
const label = (result) => result.name + (result.broken ? " (broken)" : "");

let browser;
before(async () => {
  const args = ["--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND"];
  browser = await chromium.launch({ executablePath: CHROMIUM, args });
});
after(() => browser.close());

// Runs `check` on a fresh page, which must raise no error and ask for nothing but itself.
function testPage(title, options, check) {
  test(title, async () => {
    const page = await browser.newPage({ offline: true, ...options });
    const strays = [];
    page.on("pageerror", (error) => strays.push(error));
    page.on("console", (message) => strays.push(message.text()));
    page.on("request", (request) => request.url() === address || strays.push(request.url()));
    await page.goto(address);
    await check(page);
    assert.deepEqual(strays, []);
    await page.close();
  });
}

// The WCAG ratio of two `rgb(…)` colours.
function contrast(...colours) {
  const linear = (c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4);
  const levels = colours.map((colour) => {
    const [r, g, b] = colour.match(/\d+/g).map((channel) => linear(channel / 255));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  });
  return Math.max(...levels) / Math.min(...levels);
}

testPage("every scheme has its row, steps and warning", { javaScriptEnabled: false }, async (page) => {
  const rows = await page.$$eval("#results tr:has(.bar)", (rows) =>
    rows.map((row) => [row.cells[0].textContent, row.querySelectorAll(".bar span").length]),
  );
  assert.deepEqual(rows.sort(), results.map((result) => [label(result), result.steps.length]).sort());
  const warnings = await page.$$eval("#warnings dt", (terms) =>
    terms.map((term) => [term.textContent.split(", "), term.nextSibling.textContent]),
  );
  for (const [name, warning] of results.filter((result) => result.warning).map((result) => [label(result), result.warning])) {
    assert.ok(warnings.some(([names, text]) => names.includes(name) && text.includes(warning)), name);
  }
  assert.ok((await page.textContent("#method")).includes(machine.cpu));
});

testPage("published figures are labelled, and SIDH is only there", {}, async (page) => {
  const published = await page.textContent("#published");
  assert.match(published, /not measured here.*other hardware.*SIDH \(broken since 2022\)900000/);
  assert.equal((await page.textContent("body")).match(/SIDH/g).length, 1);
  for (const name of await page.locator("#published td:last-child").allTextContents()) {
    assert.ok(name === "" || name in named, name);
  }
});

testPage("columns sort by value, both ways, with blanks last", {}, async (page) => {
  const table = page.locator("#results table", { hasText: "frodo16-paranoid" });
  const sorted = async (heading) => {
    await table.getByRole("button", { name: heading }).press("Enter");
    return (await table.locator("td:first-child").allTextContents()).map((name) => named[name]);
  };
  // The page rounds times to three figures, and failure rates to a tenth of a bit.
  const columns = {
    total: [(result) => Math.log(result.total_ns), 0.011],
    bytes: [bytes, 0],
    bits: [(result) => result.lattice_classical_bits, 0],
    key: [(result) => result.key_bits, 0],
    failure: [(result) => result.log2_failure ?? -1e300, 0.11],
  };
  for (const [heading, [value, slack]] of Object.entries(columns)) {
    for (const sign of [1, -1]) {
      const values = (await sorted(heading)).map(value);
      assert.ok(values.every((v, i) => i === 0 || sign * (v - values[i - 1]) >= -slack), `${heading}: ${values}`);
    }
  }
  for (const first of [1, 5]) {
    const rows = await sorted("NIST");
    assert.deepEqual([rows[0].nist_category, rows.at(-1).nist_category], [first, null]);
  }
});

testPage("plots place each scheme, and mark exactly the best trade-offs", {}, async (page) => {
  const plots = await page.$$eval("svg.plot", (plots) =>
    plots.map((plot) => ({
      isTime: plot.ariaLabel.includes("time against"),
      isImage: !new DOMParser().parseFromString(plot.outerHTML, "image/svg+xml").querySelector("parsererror"),
      labels: [...plot.querySelectorAll(".name")].map((label) => label.textContent),
      points: [...plot.querySelectorAll(".point")].map((point) => {
        const { x, y, width, height } = point.lastChild.getBBox();
        const name = point.textContent.split(/[: ]/)[0];
        const has = (selector) => point.querySelector(selector) !== null;
        return { name, x: Math.round(x + width / 2), y: Math.round(y + height / 2), best: has(".best"), ringed: has(".ring"), crossed: has(".broken") };
      }),
    })),
  );
  const rated = results.filter((result) => result.classical_bits !== null);
  assert.equal(plots.flatMap((plot) => plot.points).length, 2 * rated.length);
  for (const { isTime, isImage, labels, points } of plots) {
    assert.ok(isImage);
    const all = points.map((point) => {
      const result = named[point.name];
      return { ...point, ...result, bits: result.lattice_classical_bits, cost: isTime ? result.total_ns : bytes(result) };
    });
    for (const a of all) {
      assert.ok(all.every((b) => (a.bits > b.bits || a.x <= b.x) && (a.cost > b.cost || a.y >= b.y)), a.name);
      const rivals = all.filter((b) => b !== a && !isUnfit(b) && b.tier === a.tier && b.bits >= a.bits && b.cost <= a.cost);
      const beaten = isUnfit(a) || rivals.some((b) => b.bits > a.bits || b.cost < a.cost || b.best);
      const advised = a.recommended_for !== null;
      assert.deepEqual([a.best, labels.includes(a.name)], [!beaten, !beaten || advised], a.name);
      assert.deepEqual([a.ringed, a.crossed], [advised, a.broken], a.name);
    }
  }
});

testPage("no name in a plot covers another", {}, async (page) => {
  const plots = await page.$$eval("svg.plot", (plots) =>
    plots.map((plot) =>
      [...plot.querySelectorAll(".name")].map((name) => {
        const { x, y, width } = name.getBBox();
        return { name: name.textContent, x, y, width };
      }),
    ),
  );
  for (const names of plots) {
    for (const [a, b] of names.flatMap((a, i) => names.slice(0, i).map((b) => [a, b]))) {
      assert.ok(Math.abs(a.y - b.y) >= 11 || a.x + a.width <= b.x || b.x + b.width <= a.x, `${a.name}, ${b.name}`);
    }
  }
});

testPage("it opens with the recommendations", { javaScriptEnabled: false }, async (page) => {
  assert.equal(await page.getAttribute("section", "id"), "summary");
  const advised = results.filter((result) => result.recommended_for).map((result) => result.name);
  assert.deepEqual((await page.locator(".picks strong").allTextContents()).sort(), advised.sort());
  assert.ok(await page.isHidden("#filter"));
});

testPage("the filter applies to tables and plots", {}, async (page) => {
  for (const [tier, kind] of [["standard", ""], ["study", "ake"], ["", "kem"], ["study", "baseline"], ["", ""]]) {
    await page.getByLabel("Tier").selectOption(tier);
    await page.getByLabel("Kind").selectOption(kind);
    const kept = results.filter((result) => ["", result.tier].includes(tier) && ["", result.kind].includes(kind));
    const rows = await page.locator("#results tr:has(.bar):visible td:first-child").allTextContents();
    assert.deepEqual(rows.sort(), kept.map(label).sort());
    const rated = kept.filter((result) => result.classical_bits !== null);
    assert.equal(await page.locator(".point:visible").count(), 2 * rated.length);
    assert.equal(await page.textContent("#filter output"), `${kept.length} of ${results.length} schemes`);
  }
});

for (const colorScheme of ["light", "dark"]) {
  for (const width of [1280, 360]) {
    testPage(`readable in ${colorScheme} at ${width} px`, { colorScheme, viewport: { width, height: 900 } }, async (page) => {
      if (SCREENSHOTS) {
        for (const id of ["summary", "trade-offs", "results", "warnings", "published", "method"]) {
          await page.evaluate((id) => document.getElementById(id).scrollIntoView(), id);
          await page.screenshot({ path: `${SCREENSHOTS}/${colorScheme}-${width}-${id}.png` });
        }
      }
      assert.ok(await page.evaluate((width) => document.documentElement.scrollWidth <= width, width));
      const styles = (selector, property) =>
        page.$$eval(selector, (all, property) => [...new Set(all.map((one) => getComputedStyle(one)[property]))], property);
      const papers = [...(await styles("body, td", "backgroundColor")), ...(await styles(".paper", "fill"))];
      const inks = [...(await styles("p, li, a, td, button", "color")), ...(await styles("svg text", "fill"))];
      for (const paper of papers) {
        assert.equal(contrast(paper, "rgb(0, 0, 0)") < 2, colorScheme === "dark", paper);
        for (const ink of inks) assert.ok(contrast(ink, paper) >= 4.5, `${ink} on ${paper}`);
      }
    });
  }
}
