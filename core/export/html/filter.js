const box = document.querySelector("input");
const count = document.querySelector("output");
const total = count.textContent;
const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const groups = [...document.querySelectorAll(".group")].map((group) => {
  const heading = group.querySelector("h2")?.textContent ?? "";
  const rows = [...group.querySelectorAll("li")];
  const textOf = (row) => fold(`${heading} ${row.textContent} ${row.dataset.words}`);
  return { group, rows: rows.map((row) => ({ row, text: textOf(row) })) };
});

function filter() {
  const words = fold(box.value).split(/\s+/).filter(Boolean);
  const shown = new Set(); // A session can be in several groups.
  for (const { group, rows } of groups) {
    for (const { row, text } of rows) {
      row.hidden = !words.every((word) => text.includes(word));
      if (!row.hidden) shown.add(row.dataset.words);
    }
    group.hidden = rows.every(({ row }) => row.hidden);
  }
  count.textContent = words.length ? `${shown.size.toLocaleString("en")} of ${total}` : total;
}

box.hidden = false;
box.focus({ preventScroll: true });
box.addEventListener("input", filter);
addEventListener("pageshow", () => setTimeout(filter)); // Going back refills the box.
