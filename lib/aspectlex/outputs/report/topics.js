// Topics, their points and their quotes. Each side shows only its own quotes.

const SIDES = { negative: "What is wrong", positive: "What is loved", requests: "What people ask for" };
const FEW_REVIEWS = 50;

function topicNode(domain, side, topic, place, all) {
  const bar = el("span", { className: `bar ${side}` });
  bar.style.width = percent(topic.count / Math.max(...all.map(other => other.count)));
  const points = topic.points.map(point => el("div", {},
    el("p", {}, el("b", {}, point.name), el("span", { className: "note" }, ` ${number(point.count)}`)), point.quotes.map(marked)));
  const gist = topic.points.slice(0, 3).map(point => point.name).join(" · ");
  return el("details", { className: "topic", open: place === 0 },
    el("summary", {}, el("b", { className: side }, topic.name ?? "In no topic"),
      ` ${number(topic.count)} (${percent(topic.count / domain.reviews, 1)})`, bar, el("span", { className: "note" }, gist)),
    points, topic.quotes.map(marked));
}

function topicCard(domain, side, most) {
  const shown = domain.topics[side].slice(0, most);
  return card(SIDES[side], "Reviews, and their share of all. Open a topic for its main points, with sample quotes.",
    shown.length ? shown.map((topic, place) => topicNode(domain, side, topic, place, shown)) : el("p", {}, "None."));
}

function topicHeadline(domain) {
  const sentence = (words, side) => {
    const names = domain.topics[side].filter(topic => topic.name).slice(0, 3).map(topic => el("b", { className: side }, topic.name));
    return names.length > 0 && [words, names.flatMap((name, i) => (i ? ["; ", name] : [name])), ". "];
  };
  const caution = domain.reviews < FEW_REVIEWS && el("b", {},
    `This rests on only ${number(domain.reviews)} review${domain.reviews === 1 ? "" : "s"}: read the quotes, and trust no share or ranking. `);
  return el("p", { className: "lead" }, caution, sentence("Most complaints are about ", "negative"), sentence("Most praise is for ", "positive"));
}

function topics(domain) {
  if (!domain.topics) return wide("Topics", "This run has none. Its next refresh finds them.");
  return [
    ...Object.keys(SIDES).map(side => topicCard(domain, side)),
    card("Features that are read as one", "Spellings and synonyms, which aspectlex show counts together.",
      el("p", {}, domain.synonyms.map(forms => forms.join(" = ")).join("; ") || "None.")),
    wide("", "aspectlex show DIR --topic NAME gives a topic by product and over time, and the command that exports its reviews."),
  ];
}
