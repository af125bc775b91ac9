const filter = document.getElementById("filter");

function applyFilter() {
  const chosen = [...new FormData(filter)].filter(([, value]) => value);
  for (const item of document.querySelectorAll("[data-tier]")) {
    item.toggleAttribute("hidden", chosen.some(([name, value]) => item.dataset[name] !== value));
  }
  for (const block of document.querySelectorAll(".filtered")) {
    block.toggleAttribute("hidden", !block.querySelector("[data-kind]:not([hidden])"));
  }
  const count = (rows) => document.querySelectorAll(`#results ${rows} .bar`).length;
  filter.querySelector("output").value = `${count("tr:not([hidden])")} of ${count("tr")} schemes`;
}

filter.hidden = false;
filter.addEventListener("change", applyFilter);
// A browser may restore the last choice when the page is shown again.
addEventListener("pageshow", applyFilter);
