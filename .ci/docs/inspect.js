// What is wrong with the open page, at a phone's width.
async () => {
  const faults = [];
  const all = selector => [...document.querySelectorAll(selector)];
  const start = element => element.textContent.trim().slice(0, 40);
  const overflows = element => element.scrollWidth > element.clientWidth + 2;
  const boxes = (node, from, to) => {
    const range = document.createRange();
    range.setStart(node, from);
    range.setEnd(node, to);
    return [...range.getClientRects()].filter(box => box.width > 0);
  };

  for (const pre of all("main pre:not(.help):not(details pre)"))
    if (pre.textContent.trim().split("\n").length > 60) faults.push("shows over 60 lines: " + start(pre));
  all("details").forEach(details => (details.open = true));
  document.body.getBoundingClientRect(); // lays the page out, so that its fonts start to load
  await document.fonts.ready;
  if (document.documentElement.scrollWidth > innerWidth) faults.push("is wider than the screen");
  if (all(".quarto-secondary-nav .breadcrumb").some(path => path.offsetHeight > 32)) faults.push("wraps its top bar");

  for (const math of all("math")) {
    const edge = Math.max(...[...math.querySelectorAll("mi, mn, mo, mtext")].map(e => e.getBoundingClientRect().right));
    const scrolls = math.getAttribute("display") == "block" && overflows(math); // Firefox gives inline ones no width
    if (scrolls || edge > innerWidth) faults.push("cuts off " + math.querySelector("annotation").textContent);
  }
  if (all("math").length && ![...document.fonts].some(font => font.family.includes("Maths") && font.status == "loaded"))
    faults.push("has no font for its mathematics");

  for (const block of all("main pre, main div.sourceCode, main table").filter(overflows))
    faults.push("hides the right of " + start(block));

  for (const line of all("main pre .line").filter(line => line.offsetHeight > 24)) {
    const walker = document.createTreeWalker(line, NodeFilter.SHOW_TEXT);
    const words = [];
    while (walker.nextNode())
      for (const word of walker.currentNode.data.matchAll(/\w+|\S/g))
        words.push({ text: word[0], parts: boxes(walker.currentNode, word.index, word.index + word[0].length) });
    const [first, ...later] = words.flatMap(word => word.parts);
    if (later.some(box => box.top > first.bottom - 2 && box.left <= first.left + 1))
      faults.push("loses the indentation of " + start(line));
    for (const word of words) if (word.parts.length > 1 && word.text.length < 30) faults.push("breaks " + word.text);
  }

  for (const image of all("main img")) {
    if (!image.alt) faults.push("has an image without alt text");
    if (image.closest("a")?.href != image.src) faults.push("has an image that cannot be enlarged");
    if (image.width < 0.34 * image.naturalWidth) faults.push("shrinks the labels of " + image.alt.slice(0, 40));
  }
  return faults;
};
