"use strict";
// Intervals, and Plotly charts of them.

const GOOD = "#1f6fb2", BAD = "#c8461c", GREY = "#8b949e", RIVAL = "#d99a00", Z = 1.96;

// Wilson's 95% interval.
function share(count, total) {
  if (!total) return { value: null, low: 0, high: 1 };
  count = Math.min(count, total);
  const centre = count + Z * Z / 2, spread = Z * Math.sqrt(count * (total - count) / total + Z * Z / 4);
  return { value: count / total, low: (centre - spread) / (total + Z * Z), high: (centre + spread) / (total + Z * Z) };
}

// Plotly reads tags in its labels, so a review's text is escaped first.
const label = text => text.replace(/&/g, "&amp;").replace(/</g, "&lt;").replace(/>/g, "&gt;");

const whiskers = (points, color) => ({
  type: "data", color, thickness: 1, width: 0,
  array: points.map(p => p.high - p.value), arrayminus: points.map(p => p.value - p.low),
});

// It is drawn once it is in the page, where it has a width.
function chart(traces, layout, height, onClick) {
  const node = document.createElement("div");
  node.style.height = `${height}px`;
  queueMicrotask(() => {
    if (!node.isConnected) return;
    const common = { height, margin: { l: 8, r: 16, t: 8, b: 36 }, font: { family: "inherit", size: 13 }, dragmode: false,
      showlegend: traces.filter(trace => trace.name).length > 1, legend: { orientation: "h", y: 1, yanchor: "bottom" } };
    Plotly.newPlot(node, traces, { ...common, ...layout }, { displayModeBar: false, responsive: true });
    if (onClick) node.on("plotly_click", event => onClick(event.points[0].pointIndex));
  });
  return node;
}

const categories = names => ({ tickvals: names.map((_, i) => i), ticktext: names.map(label), automargin: true,
  range: [names.length - 0.5, -0.5], zeroline: false, ticklabelstandoff: 6 });

// Each point has a name, a value, low, high and a text.
function bars(points, color, tickformat, onClick) {
  const trace = { type: "bar", orientation: "h", y: points.map((_, i) => i), x: points.map(p => p.value),
    marker: { color }, error_x: whiskers(points, "#1c232b"), text: points.map(p => p.text), textposition: "auto",
    insidetextanchor: "start", hoverinfo: "text" };
  const layout = { xaxis: { tickformat, rangemode: "tozero" }, yaxis: categories(points.map(p => p.name)) };
  return chart([trace], layout, 44 + 25 * points.length, index => onClick(points[index].name));
}

// Each series has a name, a color and a point for each name.
function dots(names, series) {
  const traces = series.map(({ name, color, points }, n) => ({
    type: "scatter", mode: "markers", name: label(name.slice(0, 45)), marker: { color, size: 9 }, hoverinfo: "text",
    x: points.map(p => p.value), y: names.map((_, i) => i + 0.22 * (n - (series.length - 1) / 2)),
    error_x: whiskers(points, color), text: points.map(p => p.text),
  }));
  const xaxis = { tickformat: ".0%", range: [-0.02, 1.02], title: { text: "Share of opinions that are praise" }, automargin: true };
  return chart(traces, { xaxis, yaxis: categories(names) }, 110 + 34 * names.length);
}

function bands(periods, series) {
  const traces = series.flatMap(({ name, color, points }) => {
    const edge = side => ({ x: periods, y: points.map(p => (p.value === null ? null : p[side])), mode: "lines",
      line: { width: 0 }, hoverinfo: "skip", showlegend: false, connectgaps: true });
    return [edge("low"), { ...edge("high"), fill: "tonexty", fillcolor: `${color}26` },
      { x: periods, y: points.map(p => p.value), name, mode: "lines+markers", line: { color }, connectgaps: true }];
  });
  const highest = Math.max(0.01, ...series.flatMap(s => s.points.map(p => p.value)));
  const yaxis = { tickformat: ".1%", range: [0, 1.5 * highest], automargin: true, title: { text: "Share of reviews" } };
  return chart(traces, { xaxis: { type: "category", automargin: true, nticks: 12 }, yaxis }, 340);
}

function stacks(names, series) {
  const traces = series.map(({ name, color, values }) => ({ type: "bar", name, x: names, y: values, marker: { color } }));
  return chart(traces, { barmode: "stack", barnorm: "percent", xaxis: { type: "category" }, yaxis: { ticksuffix: "%", automargin: true } }, 280);
}
