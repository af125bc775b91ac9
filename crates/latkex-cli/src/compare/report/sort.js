// The number that a cell sorts by: `800+768` is its sum, `118/107` is 118, `2^-112.2` its exponent.
function figure(text) {
  if (text === "never") return -Number.MAX_VALUE;
  if (text === "up to 1") return 0;
  const terms = text.replace(/.*2\^/, "").split("+");
  return terms.reduce((sum, term) => sum + Number(term.match(/-?[\d.]+/)?.[0]), 0);
}

function sortBy(heading) {
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");

  const compare = heading.classList.contains("figure")
    ? (a, b) => figure(a) - figure(b)
    : new Intl.Collator("en", { numeric: true }).compare;
  const body = heading.closest("table").tBodies[0];
  const rows = [...body.rows].sort((...pair) => {
    const [a, b] = pair.map((row) => row.cells[heading.cellIndex].textContent);
    // Blank cells stay last either way.
    return a && b ? sign * compare(a, b) : !a - !b;
  });
  body.append(...rows);
}

for (const button of document.querySelectorAll("th button")) {
  button.addEventListener("click", () => sortBy(button.parentElement));
}
