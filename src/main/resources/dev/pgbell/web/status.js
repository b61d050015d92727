// Asks the gateway every two seconds, and shows the answer. The gateway does the judging.
import { charts, perSecond } from './charts.js';
import { count, duration, element, message, number } from './text.js';

const EVERY_MS = 2000;
const PATIENCE_MS = 4000;
const LONGEST_ID = 80;

const STATES = {
  failing: { level: 'failing', words: 'Not being updated' },
  'not loaded': { level: 'failing', words: 'Not loaded' },
  'catching up': { level: 'notice', words: 'Catching up' },
  loading: { level: 'notice', words: 'Loading' },
  live: { level: 'ok', words: 'Up to date' },
};

const ROLES = {
  serving: 'Serving',
  loading: 'Loading',
  loaded: 'Loaded, not verified yet',
  ready: 'Ready to serve',
  previous: 'Kept for a rollback',
};

const NO_ANSWER = {
  level: 'failing',
  headline: 'This gateway does not answer',
  findings: [{
    indexes: [],
    why: 'It has stopped, or this browser cannot reach it. Search goes stale unless another gateway is running.',
    fix: 'Run `pgbell status`, which lists the gateways that are alive. If there are none, start one: changes wait for it.',
  }],
};

const byId = (id) => document.getElementById(id);
let readAt;

async function refresh() {
  const page = await fetch('page.json', { signal: AbortSignal.timeout(PATIENCE_MS) })
    .then((response) => response.json())
    .catch(() => null);
  setTimeout(refresh, EVERY_MS);
  if (page?.reading.takenAt) {
    readAt = Date.now() - (page.now - page.reading.takenAt);
    showFigures(page);
  }
  const outdated = !page || Boolean(page.reading.trouble);
  byId('figures').className = outdated ? 'outdated' : '';
  byId('age').textContent = !outdated ? 'Updated just now' : readAt ? `Figures are ${duration(Math.ceil((Date.now() - readAt) / 1000))} old` : '';
  showVerdict(page?.verdict ?? NO_ANSWER);
}

function showVerdict({ level, headline, findings }) {
  document.title = `${headline} · pgbell`;
  byId('verdict').className = level;
  byId('headline').textContent = headline;
  replace(byId('findings'), findings.length ? findings.map(finding) : [element('p', '', 'Every committed change is indexed, or on its way.')]);
}

function finding({ indexes, why, fix }) {
  const row = (term, words) => [element('dt', '', term), element('dd', '', words)];
  return element('dl', '',
    indexes.length > 0 && row(indexes.length > 1 ? 'Indexes' : 'Index', indexes.join(', ')),
    row('Why', message(why)),
    row('What to do', element('strong', '', message(fix))));
}

function showFigures({ reading: { status, parked }, history }) {
  const rank = (index) => Object.keys(STATES).indexOf(index.state);
  const worstFirst = [...status.indexes].sort((a, b) => rank(a) - rank(b));
  replace(byId('indexes'), worstFirst.map((index) => indexCard(index, history[index.name] ?? [], parked)));
  replace(byId('gateways'), [
    element('section', 'card', element('h2', '', `${count(status.gateways.length, 'gateway')} alive`),
      element('ul', 'rows', status.gateways.map(gatewayRow)))]);
}

function indexCard(index, points, parked) {
  const state = index.state === 'live' && index.parked > 0
    ? { level: 'notice', words: `Up to date, but for ${count(index.parked, 'document')}` }
    : STATES[index.state];
  // Failures and parked documents are shown above and below.
  const notes = index.advice.filter((note) => !note.includes('`pgbell parked list`')
    && !index.generations.some(({ problem }) => problem && note.endsWith(problem)));
  return element('section', `card ${state.level}`,
    element('header', '', element('h2', '', index.name), element('span', 'state', state.words)),
    charts(index, points),
    element('ul', 'rows', index.generations.map((generation) => generationRow(generation, points))),
    notes.map((note) => element('p', 'note', message(note))),
    index.generations.filter((generation) => generation.parked > 0).map((generation) => parkedList(generation, parked)));
}

function generationRow(generation, points) {
  return element('li', '',
    element('code', '', generation.name),
    element('span', '', ROLES[generation.state] + (generation.problem && !generation.serving ? ', stopped' : '')),
    element('span', 'detail', generation.state === 'loading' ? progress(generation, points) : lastVerify(generation)));
}

function progress({ loaded, expected }, points) {
  const recent = points.filter((point) => point.loaded > 0 && point.loaded <= loaded && point.at > points.at(-1).at - 30_000);
  const rate = recent.length > 1 ? perSecond(recent[0], recent.at(-1), 'loaded') : 0;
  const left = rate > 0 && expected > loaded ? `, ${duration(Math.ceil((expected - loaded) / rate))} left` : '';
  const bar = Object.assign(element('progress'), { max: Math.max(1, expected), value: loaded });
  return [`${number(loaded)} of about ${number(expected)}${left}`, bar];
}

function lastVerify({ verified_seconds_ago: age, verify_found: found }) {
  if (age === undefined) return 'Never checked';
  if (found === undefined) return `Checked ${duration(age)} ago`;
  return `Checked ${duration(age)} ago: ${found ? `found ${count(found, 'difference')}` : 'no differences'}`;
}

function parkedList(generation, parked) {
  const shown = parked.filter((each) => each.generation === generation.name);
  const more = generation.parked - shown.length;
  const list = element('details', 'parked',
    element('summary', '', count(generation.parked, 'parked document') + (generation.serving ? '' : ` in ${generation.name}`)),
    element('dl', '', shown.flatMap(({ id, reason }) => [
      element('dt', '', element('code', '', id.length > LONGEST_ID ? `${id.slice(0, LONGEST_ID)}…` : id)),
      element('dd', '', reason)])),
    more > 0 && element('p', '', message(`And ${number(more)} more: \`pgbell parked list\``)));
  return Object.assign(list, { open: generation.serving });
}

function gatewayRow({ host, pid, version, uptime_seconds: uptime, seen_seconds_ago: seen }) {
  return element('li', '',
    element('code', '', `${host}, process ${pid}`),
    element('span', '', `Version ${version}`),
    element('span', 'detail', `Up ${duration(uptime)}, heard from ${duration(seen)} ago`));
}

/** Touches only what has changed, so that text stays selected while somebody copies it. */
function replace(parent, nodes) {
  nodes.forEach((node, i) => {
    const old = parent.childNodes[i];
    if (old?.localName === 'details' && node.localName === 'details') node.open = old.open;
    if (!old) parent.append(node);
    else if (old.cloneNode().isEqualNode(node.cloneNode())) replace(old, [...node.childNodes]);
    else old.replaceWith(node);
  });
  while (parent.childNodes.length > nodes.length) parent.lastChild.remove();
}

refresh();
