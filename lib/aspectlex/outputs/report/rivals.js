// The rivals that a product's reviews bring up.

function rivalNode(rival, place) {
  const side = (heading, className, topics) => el("div", {}, topics.length ? topics.map(([name, count, quotes]) => [
    el("p", {}, el("b", { className }, `${heading} on ${name}`), el("span", { className: "note" }, ` ${number(count)}`)),
    quotes.map(marked)]) : note(`${heading} on nothing.`));
  return el("details", { className: "rival", open: place === 0 },
    el("summary", {}, el("b", {}, rival.name), ` ${number(rival.reviews)} reviews: `,
      el("span", { className: "positive" }, `wins in ${number(rival.wins)}`), ", ",
      el("span", { className: "negative" }, `loses in ${number(rival.losses)}`)),
    el("div", {}, side("Wins", "positive", rival.won), side("Loses", "negative", rival.lost)));
}

function rivalsCard(rivals) {
  const otherwise = rivals ? "No review judges another product." : "This page leaves them out: aspectlex show DIR --rivals has them.";
  return wide("Rivals that people bring up", "The product wins where the rival is blamed or comes off worse, and loses where the rival is praised.",
    rivals?.length ? rivals.map(rivalNode) : el("p", {}, otherwise));
}
