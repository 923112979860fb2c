// Sorting and filtering. Without this script a leaderboard is a plain table.
for (const board of document.querySelectorAll(".leaderboard")) {
  const body = board.querySelector("tbody");
  const rows = [...body.rows];
  const heads = [...board.querySelectorAll("thead th")];

  const filter = Object.assign(document.createElement("input"), {
    type: "search",
    placeholder: "Filter, such as: smote tree",
    ariaLabel: "Show only pipelines with all these words",
  });
  board.querySelector("summary").after(filter);

  let sorted = rows;
  const show = () => {
    const words = filter.value.toLowerCase().split(/\s+/);
    const matches = (row) => words.every((word) => row.cells[0].textContent.toLowerCase().includes(word));
    body.replaceChildren(...sorted.filter(matches));
  };
  filter.addEventListener("input", show);

  heads.forEach((head, column) => {
    const button = Object.assign(document.createElement("button"), { textContent: head.textContent });
    head.replaceChildren(button);
    button.addEventListener("click", () => {
      const sign = head.ariaSort === "ascending" ? -1 : 1;
      heads.forEach((other) => (other.ariaSort = null));
      head.ariaSort = sign > 0 ? "ascending" : "descending";
      const byLabel = (a, b) => sign * a.textContent.localeCompare(b.textContent);
      // Cells without a number come last either way.
      const lacks = (cell) => cell.dataset.value === undefined;
      const byValue = (a, b) => lacks(a) - lacks(b) || sign * (a.dataset.value - b.dataset.value) || 0;
      const compare = column === 0 ? byLabel : byValue;
      sorted = [...rows].sort((a, b) => compare(a.cells[column], b.cells[column]));
      show();
    });
  });
}
