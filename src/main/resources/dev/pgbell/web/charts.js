// The three charts of an index.
import { duration, element, number } from './text.js';

const WIDTH = 300;
const HEIGHT = 60;

export function charts(index, points) {
  const rates = points.slice(1).map((point, i) => ({ at: point.at, value: perSecond(points[i], point, 'sent') }));
  const series = (name) => points.map((point) => ({ at: point.at, value: point[name] }));
  return element('div', 'charts',
    chart('Lag', index.lag_seconds, series('lag'), duration, 2),
    chart('Backlog', index.backlog, series('backlog'), number, 10),
    chart('Sent by this gateway', rates.at(-1)?.value ?? 0, rates, rate, 1));
}

export function perSecond(from, to, name) {
  return to.at > from.at ? ((to[name] - from[name]) * 1000) / (to.at - from.at) : 0;
}

function rate(value) {
  return `${value > 0 && value < 10 ? value.toFixed(1) : number(value)}/s`;
}

/** Values below `calm` stay low, so that a harmless ripple does not look like a mountain. */
function chart(title, latest, series, format, calm) {
  const peak = Math.max(0, ...series.map(({ value }) => value ?? 0));
  const start = series[0]?.at ?? 0;
  const span = Math.max(1, (series.at(-1)?.at ?? 0) - start);
  const x = (at) => (((at - start) / span) * WIDTH).toFixed(1);
  const y = (value) => (HEIGHT - 1 - (value / Math.max(peak, calm)) * (HEIGHT - 3)).toFixed(1);

  const plot = svg('svg', { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: 'none', 'aria-hidden': true });
  for (const run of unbrokenRuns(series)) {
    const line = run.map(({ at, value }) => `${x(at)},${y(value)}`).join(' ');
    plot.append(
      svg('polygon', { points: `${x(run[0].at)},${HEIGHT} ${line} ${x(run.at(-1).at)},${HEIGHT}` }),
      svg('polyline', { points: line }));
  }
  return element('figure', '',
    element('figcaption', '', element('span', 'label', title), element('strong', '', format(latest))),
    plot,
    element('small', '', span > 1000 ? `peak ${format(peak)} in the last ${duration(span / 1000)}` : 'no history yet'));
}

/** Leaves a gap where PostgreSQL could not be read. */
function unbrokenRuns(series) {
  const runs = [[]];
  series.forEach((point) => (point.value === undefined ? runs.push([]) : runs.at(-1).push(point)));
  return runs.filter((run) => run.length > 1);
}

function svg(tag, attributes) {
  const node = document.createElementNS('http://www.w3.org/2000/svg', tag);
  Object.entries(attributes).forEach(([name, value]) => node.setAttribute(name, value));
  return node;
}
