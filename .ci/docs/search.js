// The engine behind Quarto's search box, with the two methods that it calls. lunr finds words, their stems and typos.
{
  const sections = new Map();
  let site;

  // Pages for users come before the machinery, whose weight is 1.
  const WEIGHTS = { tutorials: 2.6, guide: 2.6, course: 2.4, "index.html": 1.8, reference: 1.7, results: 1.5 };
  WEIGHTS["papers/benchmark.html"] = WEIGHTS.guide; // the page on speed
  const ASKING = new Set("how can use using want need".split(" "));
  lunr.tokenizer.separator = /[^\p{L}\p{N}]/u;

  function indexed() {
    const pages = new Map();
    for (const section of sections.values()) {
      const href = section.href.split("#")[0];
      pages.set(href, [...(pages.get(href) ?? []), section]);
    }
    const index = lunr(function () {
      this.field("title", { boost: 2 });
      this.field("headings");
      this.field("text");
      this.b(0.4);
      for (const [id, parts] of pages) {
        const joined = key => parts.map(part => part[key]).join(" ");
        this.add({ id, title: `${parts[0].title} ${joined("subtitle")}`, headings: joined("section"), text: joined("text") });
      }
    });
    return { pages, index };
  }

  // A word's stem. Failing that, the words that it begins, and failing that, those within a typo or two.
  function hitsFor(word) {
    const stem = lunr.stemmer(new lunr.Token(word)).toString();
    const attempts = [{}, { wildcard: lunr.Query.wildcard.TRAILING }, { editDistance: 1 }, { editDistance: 2 }];
    for (const attempt of attempts.slice(0, word.length < 4 ? 2 : word.length < 7 ? 3 : 4)) {
      const hits = site.index.query(query => query.term(stem, { usePipeline: false, ...attempt }));
      if (hits.length) return hits;
    }
    return [];
  }

  function ranked(query) {
    const all = lunr.tokenizer(query).map(String);
    const words = all.filter(word => lunr.stopWordFilter(new lunr.Token(word)) && !ASKING.has(word));
    const found = new Map();
    for (const hit of [...new Set(words)].flatMap(hitsFor)) {
      const page = found.get(hit.ref) ?? { href: hit.ref, sum: 0, stems: [] };
      page.sum += Math.sqrt(hit.score); // so that no one word decides
      page.stems.push(Object.keys(hit.matchData.metadata)[0]);
      found.set(hit.ref, page);
    }
    const score = page => page.sum * page.stems.length * (WEIGHTS[page.href] ?? WEIGHTS[page.href.split("/")[0]] ?? 1);
    return [...found.values()].sort((a, b) => score(b) - score(a));
  }

  // The page's section that has the most of the words, with the text around the first.
  function excerpt({ href, stems }) {
    const places = part => stems.map(stem => part.text.toLowerCase().indexOf(stem)).filter(place => place >= 0);
    const best = site.pages.get(href).reduce((a, b) => (places(b).length > places(a).length ? b : a));
    const start = best.text.lastIndexOf(" ", (places(best)[0] ?? 0) - 60) + 1;
    return { item: { ...best, text: (start ? "… " : "") + best.text.slice(start, start + 200) + " …" } };
  }

  window.Fuse = class {
    add(section) {
      if (!site) sections.set(section.objectID, section);
    }

    search(query, { limit }) {
      site ??= indexed();
      const entry = `reference/api/${query.trim().replace(/^nl\./, "")}.html`.toLowerCase();
      const named = [...site.pages.keys()].filter(href => href.toLowerCase() == entry);
      const others = ranked(query).filter(page => !named.includes(page.href));
      return [...named.map(href => ({ href, stems: [] })), ...others].slice(0, limit).map(excerpt);
    }
  };
}
