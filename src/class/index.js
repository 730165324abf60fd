// Sorts and filters the table of students.
const table = document.getElementById("students");
const body = table.tBodies[0];
const headings = [...table.tHead.rows[0].cells];
const words = new Intl.Collator(undefined, { numeric: true });

function compare(a, b) {
  return "value" in a.dataset ? a.dataset.value - b.dataset.value : words.compare(a.textContent, b.textContent);
}

headings.forEach((heading, column) => {
  heading.addEventListener("click", () => {
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of headings) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    body.append(...[...body.rows].sort((a, b) => sign * compare(a.cells[column], b.cells[column])));
  });
});

document.getElementById("filter").addEventListener("input", (event) => {
  const wanted = event.target.value.toLowerCase().split(/\s+/);
  for (const row of body.rows) {
    const text = [...row.cells].map((cell) => cell.textContent).join(" ").toLowerCase();
    row.hidden = !wanted.every((word) => text.includes(word));
  }
});
