"use strict";

const collator = new Intl.Collator(undefined, { numeric: true });

function compareCells(a, b, direction) {
  if (!("value" in a.dataset || "value" in b.dataset)) {
    return direction * collator.compare(a.textContent, b.textContent);
  }
  const x = Number(a.dataset.value), y = Number(b.dataset.value);
  return isNaN(x) || isNaN(y) ? isNaN(x) - isNaN(y) : direction * (x - y);
}

function makeSortable(table) {
  const headers = [...table.tHead.rows[0].cells], body = table.tBodies[0];
  headers.forEach((header, column) => header.addEventListener("click", () => {
    const direction = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    headers.forEach(other => other.removeAttribute("aria-sort"));
    header.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
    body.append(...[...body.rows].sort((a, b) => compareCells(a.cells[column], b.cells[column], direction)));
  }));
}

function makeReplay(card) {
  const film = JSON.parse(card.dataset.film), total = film.moves.length;
  const cells = card.querySelectorAll(".board span"), slider = card.querySelector("input");
  function show(step) {
    const pieces = [...film.start], movedAt = [];
    film.changes.slice(0, step).forEach((pairs, move) => {
      for (let i = 0; i < pairs.length; i += 2) {
        pieces[pairs[i]] = pairs[i + 1];
        movedAt[pairs[i]] = move + 1;
      }
    });
    cells.forEach((cell, i) => {
      const piece = film.pieces[pieces[i]];
      cell.textContent = cell.title = piece.label;
      cell.style.background = piece.fill;
      cell.classList.toggle("changed", movedAt[i] === step && piece.label !== "");
    });
    slider.value = step;
    card.querySelector("output").textContent = `move ${step} of ${total}` + (step > 0 ? `: ${film.moves[step - 1]}` : "");
  }
  card.querySelector(".back").addEventListener("click", () => show(Math.max(slider.valueAsNumber - 1, 0)));
  card.querySelector(".forward").addEventListener("click", () => show(Math.min(slider.valueAsNumber + 1, total)));
  slider.addEventListener("input", () => show(slider.valueAsNumber));
  card.querySelector(".controls").hidden = false;
  show(0);
}

function openLinkedSection(link) {
  const section = document.querySelector(link.hash), fold = section.querySelector("details.section");
  if (fold) link.addEventListener("click", () => { fold.open = true; });
}

document.querySelectorAll("nav a").forEach(openLinkedSection);
document.querySelectorAll("table").forEach(makeSortable);
document.querySelectorAll("[data-film]").forEach(makeReplay);
