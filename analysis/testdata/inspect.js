// What the browser tests ask of a page. Each list of faults is empty if all is well.

const all = selector => [...document.querySelectorAll(selector)];
const texts = selector => all(selector).map(element => element.textContent);

// overflows lists what sticks out of the window, apart from tables, which scroll.
function overflows() {
  all("details").forEach(details => details.open = true);
  const width = document.documentElement.clientWidth;
  const wide = all("body *").filter(e => !e.closest("table") && e.getBoundingClientRect().right > width + 0.5);
  const spilling = all(".replay, pre, li").filter(e => e.scrollWidth > e.clientWidth + 1);
  return [...wide, ...spilling].map(e => e.outerHTML.slice(0, 80));
}

// figureFaults inspects the drawing that the browser chose for an image.
function figureFaults(img) {
  const bytes = Uint8Array.from(atob(img.currentSrc.split(",")[1]), c => c.charCodeAt(0));
  return textFaults(new TextDecoder().decode(bytes), img.clientWidth).map(fault => img.alt.slice(0, 20) + ": " + fault);
}

// textFaults lays an SVG out at that width, and lists text that is clipped, tiny or on other text.
function textFaults(source, width) {
  const svg = new DOMParser().parseFromString(source, "image/svg+xml").documentElement;
  if (svg.tagName !== "svg" || svg.querySelector("parsererror")) return ["not well formed"];
  svg.style.cssText = `width: ${width}px; height: auto`;
  document.body.append(svg);
  const frame = svg.getBoundingClientRect(), slack = 1.5, faults = [];
  const labels = [...svg.querySelectorAll("text")].filter(e => e.textContent.trim()).map(e => [e.textContent, e.getBoundingClientRect()]);
  labels.forEach(([text, a], i) => {
    if (a.left < frame.left || a.right > frame.right || a.top < frame.top || a.bottom > frame.bottom) faults.push(`"${text}" is clipped`);
    if (Math.max(a.height, a.width) < 9) faults.push(`"${text}" is too small to read`);
    for (const [other, b] of labels.slice(0, i)) {
      const across = Math.min(a.right, b.right) - Math.max(a.left, b.left), down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
      if (across > slack && down > slack) faults.push(`"${text}" overlaps "${other}"`);
    }
  });
  svg.remove();
  return faults;
}
