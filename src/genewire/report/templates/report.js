"use strict";

const PAGE = 15;
const collator = new Intl.Collator("en", { numeric: true });

// Text goes in as text nodes alone, so a gene's name is never read as markup.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function shown(number) {
  if (number === null) return "—";
  const text = Math.abs(number) < 999 ? number.toPrecision(3) : number.toLocaleString("en");
  return text.replaceAll("-", "−");
}

function cell(column, row) {
  const value = column.values[row];
  if (!column.names) return element("td", { className: "n" }, shown(value));
  if (!column.colors) return element("td", {}, column.names[value]);
  const swatch = element("i", { style: `background:${column.colors[value]}` });
  return element("td", {}, element("span", { className: "module" }, swatch, column.names[value]));
}

// The rows that have the query in a name; those where it is the whole cell come first.
function matching(columns, rows, query) {
  if (!query) return rows;
  const texts = columns.filter((column) => column.searched).map(({ names, values }) => {
    const lower = names.map((name) => name.toLowerCase());
    return { values, fit: lower.map((name) => (name === query) + name.includes(query)) };
  });
  const fit = (row) => Math.max(...texts.map((text) => text.fit[text.values[row]]));
  return [2, 1].flatMap((wanted) => rows.filter((row) => fit(row) === wanted));
}

// Missing numbers come last in both directions.
function sorted(rows, { names, values }, direction) {
  if (!names) {
    const missing = (row) => values[row] === null;
    return rows.sort((a, b) => missing(a) - missing(b) || direction * (values[a] - values[b]));
  }
  const rank = [];
  const order = [...names.keys()].sort((a, b) => collator.compare(names[a], names[b]));
  order.forEach((code, place) => (rank[code] = place));
  return rows.sort((a, b) => direction * (rank[values[a]] - rank[values[b]]));
}

function enliven(listing) {
  const part = (selector) => listing.querySelector(selector);
  const columns = JSON.parse(part("script").textContent);
  const rows = [...columns[0].values.keys()];
  let found = rows;
  let first = 0;

  function show(from) {
    first = from;
    const page = found.slice(first, first + PAGE);
    const [start, end, total] = [first + 1, first + page.length, found.length].map((count) =>
      count.toLocaleString("en"));
    part("tbody").replaceChildren(
      ...page.map((row) => element("tr", {}, ...columns.map((column) => cell(column, row)))));
    part("output").value = page.length ? `${start}–${end} of ${total}` : "No match";
    part("[data-step='-1']").disabled = first === 0;
    part("[data-step='1']").disabled = first + PAGE >= found.length;
  }

  function search() {
    found = matching(columns, rows, part("input").value.trim().toLowerCase());
    show(0);
  }

  for (const column of columns) {
    const button = element("button", {}, column.title);
    const head = element("th", { className: column.names ? "" : "n" }, button);
    button.onclick = () => {
      const before = head.getAttribute("aria-sort");
      const rising = before ? before === "descending" : Boolean(column.names);
      part("[aria-sort]")?.removeAttribute("aria-sort");
      head.setAttribute("aria-sort", rising ? "ascending" : "descending");
      sorted(rows, column, rising ? 1 : -1);
      search();
    };
    part("thead tr").append(head);
  }
  for (const button of listing.querySelectorAll("[data-step]")) {
    button.onclick = () => show(first + PAGE * button.dataset.step);
  }
  part("input").oninput = search;
  search();
}

document.querySelectorAll(".listing").forEach(enliven);
for (const link of document.querySelectorAll("a.save")) {
  link.href = link.closest("figure").querySelector("img").src;
}
