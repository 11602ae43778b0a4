// The report's views. Text enters the page only as text nodes.

const data = JSON.parse(document.getElementById("data").textContent);
const state = { domain: data.domains[0], view: "Overview", query: "", product: 0, rival: -1, feature: null };
const TOP = 8, ENTRIES_LISTED = 100;

function el(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat(Infinity).filter(child => child || child === 0));
  return node;
}
const number = value => value.toLocaleString("en-US");
const percent = (value, digits = 0) => `${(100 * value).toFixed(digits)}%`;
const note = text => el("p", { className: "note" }, text);
const card = (title, about, ...body) => el("section", {}, title && el("h2", {}, title), about && note(about), body);
const wide = (...parts) => Object.assign(card(...parts), { className: "wide" });
const table = (head, rows) => el("table", {}, el("tr", {}, head.map(name => el("th", {}, name))),
  rows.map(row => el("tr", {}, row.map(cell => el("td", {}, cell)))));
const joined = items => items.flatMap((item, i) => (i ? [", ", item] : [item]));
const search = query => go({ view: "Lexicon", query });
const link = (text, className = "", query = text) => el("button", { className: `link ${className}`, onclick: () => search(query) }, text);

function choice(name, key, options) {
  const select = el("select", { id: key, onchange: () => go({ [key]: options[select.selectedIndex][0] }) },
    options.map(([value, text]) => el("option", { selected: value === state[key] }, text)));
  return el("label", {}, `${name} `, select);
}

function ranked(domain, side) {
  const points = domain.features.filter(f => f[side] > 0).map(f => {
    const total = f.positive + f.negative;
    return { name: f.name, ...share(f[side], total), text: `${number(f[side])} of ${number(total)}` };
  });
  return points.sort((a, b) => b.low - a.low).slice(0, TOP);
}

function costs(domain) {
  const points = domain.features.filter(f => f.cost && f.cost.cost > 0).map(({ name, cost }) => ({
    name, value: cost.cost, low: cost.cost - cost.margin, high: cost.cost + cost.margin,
    text: `${number(cost.reviews)} complaints, at ${cost.stars.toFixed(1)} stars`,
  }));
  return points.sort((a, b) => b.low - a.low).slice(0, TOP);
}

const rising = domain => domain.features.filter(f => f.rise).sort((a, b) => b.rise.margin - a.rise.margin);

function risingCard(domain) {
  const rate = ([count, total]) => `${percent(count / total, 1)} (${number(count)} of ${number(total)})`;
  const rows = rising(domain).slice(0, TOP).map(f => [link(f.name, "negative"), rate(f.rise.before), rate(f.rise.now)]);
  return card("Complaints that are rising", "Share of reviews that complain, where the rise is beyond chance.",
    rows.length ? table(["Feature", "The 12 months before", "The last 3 months"], rows)
      : el("p", {}, domain.periods.length ? "No complaint is clearly rising." : "These reviews have no dates."));
}

function overview(domain) {
  const praised = ranked(domain, "positive"), criticised = ranked(domain, "negative"), costly = costs(domain);
  const names = (points, side) => joined(points.slice(0, 3).map(p => link(p.name, side)));
  const stars = domain.meanStars === null ? "" : `, ${domain.meanStars.toFixed(2)} stars on average`;
  const drawn = (points, color, format, otherwise) => (points.length ? bars(points, color, format, search) : el("p", {}, otherwise));
  return [
    wide("", "", domain.topics && topicHeadline(domain),
      note(`${number(domain.reviews)} reviews, ${percent(domain.favourable / domain.reviews)} of them favourable${stars}.`)),
    ...(domain.topics ? ["negative", "positive"] : []).map(side => topicCard(domain, side, TOP)),
    wide("By single features", "",
      el("p", { id: "features" }, praised.length > 0 && ["People love ", names(praised, "positive"), ". "],
        criticised.length > 0 && ["They criticise ", names(criticised, "negative"), ". "],
        costly.length > 0 && ["Complaints about ", names(costly, "negative"), " cost the most stars."]),
      note("Click a feature to read its sentences. Thin lines are 95% intervals, and every ranking is by their cautious end.")),
    card("Most praised", "Share of the reviews that judge the feature.", drawn(praised, GOOD, ".0%", "No praise.")),
    card("Most criticised", "Share of the reviews that judge the feature.", drawn(criticised, BAD, ".0%", "No complaints.")),
    card("Complaints by the stars they cost", "Stars that the average would gain if those who complain rated like the others. An association, not a cause.",
      drawn(costly, BAD, ".3f", "No complaint goes with lower stars, or the reviews have none.")),
    risingCard(domain),
  ];
}

function products(domain) {
  if (!domain.products.length) return [wide("Products", "These reviews name no items."), rivalsCard(domain.rivals)];
  const point = (positive = 0, negative = 0) => ({ ...share(positive, positive + negative),
    text: `${number(positive)} praise, ${number(negative)} criticise` });
  const own = domain.products[state.product], rival = domain.products[state.rival];
  const shown = [...own.counts].sort((a, b) => b[1] + b[2] - a[1] - a[2]).slice(0, 15).map(([feature]) => feature);
  const of = product => shown.map(feature => point(...(product.counts.find(c => c[0] === feature) || []).slice(1)));
  const average = shown.map(n => point(domain.features[n].positive, domain.features[n].negative));
  const series = [{ name: own.name, color: GOOD, points: of(own) }, { name: "Domain average", color: GREY, points: average }];
  if (rival) series.push({ name: rival.name, color: RIVAL, points: of(rival) });
  const names = shown.map(n => domain.features[n].name), mine = series[0].points;
  const verdict = (other, called) => {
    const side = (words, test, className) => {
      const found = names.filter((_, i) => other.points[i].value !== null && test(mine[i], other.points[i]));
      return found.length > 0 && [`${words} ${called}: `, joined(found.map(name => link(name, className))), ". "];
    };
    const parts = [side("Better than", (a, b) => a.low > b.high, "positive"), side("Worse than", (a, b) => a.high < b.low, "negative")];
    return el("p", {}, parts.some(Boolean) ? parts : `No clear difference from ${called}.`);
  };
  const options = domain.products.map((product, i) => [i, product.name]);
  return [wide("A product's features", "Its 15 most discussed. A difference is named only where the intervals do not meet.",
    el("div", { className: "controls" }, choice("Product", "product", options), choice("Rival", "rival", [[-1, "None"], ...options])),
    verdict(series[1], "average"), rival && verdict(series[2], "the rival"), dots(names, series)), rivalsCard(own.rivals)];
}

function trends(domain) {
  if (!domain.periods.length || !domain.features.length) return wide("Trends", "These reviews have no dates.");
  const feature = domain.features.find(f => f.name === state.feature) || rising(domain)[0] || domain.features[0];
  state.feature = feature.name;
  const line = (name, color, counts) => ({ name, color, points: counts.map((count, i) => share(count, domain.reviewsByPeriod[i])) });
  return [
    wide("Praise and complaints over time", "Bands are 95% intervals: they are wide where reviews are few.",
      el("div", { className: "controls" }, choice("Feature", "feature", domain.features.map(f => [f.name, f.name]))),
      bands(domain.periods, [line("Praise", GOOD, feature.praise), line("Complaints", BAD, feature.complaints)])),
    Object.assign(risingCard(domain), { className: "wide" }),
  ];
}

function marked([sentence, ...spans]) {
  const characters = Array.from(sentence), parts = [];  // spans count code points
  let done = 0;
  for (const [start, end, className] of [[spans[0], spans[1], "feature"], [spans[2], spans[3], "opinion"]].sort((a, b) => a[0] - b[0])) {
    const from = Math.max(start, done);
    parts.push(characters.slice(done, from).join(""), el("mark", { className }, characters.slice(from, end).join("")));
    done = Math.max(end, from);
  }
  return el("blockquote", {}, parts, characters.slice(done).join(""));
}

function entryNode([feature, opinion, polarity, score, confidence, count, parts, examples], open) {
  const signed = value => `${value > 0 ? "+" : ""}${value.toFixed(2)}`;
  const why = parts.map(([name, value]) => el("div", {},
    el("span", { className: value > 0 ? "positive" : "negative" }, signed(value)), ` ${data.meanings[name][Number(value < 0)]}`));
  return el("details", { open },
    el("summary", {}, el("b", {}, feature), `, ${opinion}: `, el("span", { className: polarity }, polarity),
      el("span", { className: "note" }, ` · ${number(count)} uses`)),
    el("div", {}, el("div", {}, note("Examples"), examples.map(marked)),
      el("div", {}, note(`Why: the score is ${signed(score)}, with ${percent(confidence)} confidence`), why)));
}

function lexicon(domain) {
  const list = el("div", { id: "entries" });
  const fill = () => {
    const query = state.query.toLowerCase().trim(), words = query.split(/[\s,，]+/);
    const exact = e => Number(e[0] === query || `${e[0]}, ${e[1]}` === query);
    const found = domain.entries.filter(e => words.every(word => `${e[0]} ${e[1]} ${e[2]}`.includes(word)))
      .sort((a, b) => exact(b) - exact(a) || b[5] - a[5]);
    list.replaceChildren(note(`${number(found.length)} found${found.length > ENTRIES_LISTED ? `; the first ${ENTRIES_LISTED} are listed` : ""}.`),
      ...found.slice(0, ENTRIES_LISTED).map((entry, i) => entryNode(entry, i === 0)));
  };
  fill();
  const box = el("input", { id: "query", type: "search", size: 44, value: state.query, ariaLabel: "Search",
    placeholder: "A feature, an opinion, positive or negative", oninput: () => { state.query = box.value; fill(); } });
  return wide("Lexicon", `This page holds ${number(domain.entries.length)} of the domain's ${number(domain.pairs)} pairs, the most used.`, box, list);
}

function flips(domain) {
  const side = (flip, name) => joined(flip[name].map(([feature, count]) =>
    [link(feature, name, `${feature}, ${flip.opinion}`), el("span", { className: "note" }, ` ${number(count)}`)]));
  return wide("Words that flip with the feature", "Only pairs held with 85% confidence or more, each with its uses.",
    domain.flips.length ? table(["Word", "Good for", "Bad for"], domain.flips.map(f => [el("b", {}, f.opinion), side(f, "positive"), side(f, "negative")]))
      : el("p", {}, "No word flips in this domain."));
}

function checks(domain) {
  const counts = data.counts, listing = object => Object.entries(object).map(([name, count]) => `${number(count)} ${name}`).join(", ");
  const changed = domain.changes.map(c => [link(`${c.feature}, ${c.opinion}`), c.change, [c.before, c.after].filter(Boolean).join(" → "), number(c.count)]);
  const text = (name, color, column) => ({ name, color, values: domain.stars.map(row => row[column]) });
  return [
    card("Stars against text", "How the text reads, for each rating. The text is judged without its stars.",
      domain.stars.length ? stacks(domain.stars.map(([n, good, bad]) => `${n}★ (${number(good + bad)})`), [text("Favourable", GOOD, 1), text("Unfavourable", BAD, 2)])
        : el("p", {}, "These reviews have no ratings.")),
    card("Rejected rows", `In all domains, of ${number(counts.rows)} rows read: ${listing(counts.rejects) || "none"}. ` +
      `Values that could not be read: ${listing(counts.unread_values) || "none"}.`,
      data.rejects.map(r => el("details", {}, el("summary", {}, `${r.reason}: ${r.source.split("/").pop()}`), r.row))),
    wide("Changes since the last run", data.previous_run ? `Against ${data.previous_run}: ${listing(domain.changeCounts) || "none"}.` : "This is the first run.",
      changed.length > 0 && table(["Pair (at most 100, flips first)", "Change", "Polarity", "Uses"], changed)),
  ];
}

const VIEWS = { Overview: overview, Topics: topics, Products: products, Trends: trends, Lexicon: lexicon, Flips: flips, Checks: checks };

function go(changes) {
  Object.assign(state, changes);
  const view = document.getElementById("view");
  view.querySelectorAll(".js-plotly-plot").forEach(node => Plotly.purge(node));
  view.replaceChildren(...[VIEWS[state.view](state.domain)].flat());
  document.getElementById("tabs").replaceChildren(...Object.keys(VIEWS).map(name =>
    el("button", { ariaCurrent: String(name === state.view), onclick: () => go({ view: name }) }, name)));
}

const domains = document.getElementById("domain");
domains.append(...data.domains.map(domain => el("option", {}, domain.name.slice(0, 60))));
domains.onchange = () => go({ domain: data.domains[domains.selectedIndex], product: 0, rival: -1, feature: null });
document.getElementById("domain-choice").hidden = data.allDomains < 2;
document.getElementById("limits").textContent = `aspectlex run ${data.run}. This page shows ${data.domains.length} of ${number(data.allDomains)} domains, ` +
  `the largest; in each, at most ${data.limits.features} features a language and ${data.limits.products} products, the most discussed. ` +
  "It leaves out the rest. Features leave out opinions that name none; topics do not. A review counts once for each product that it judges. aspectlex export gives everything.";
go({});
