// Elements and wording. Strings only ever become text nodes, so ids and errors cannot become markup.

export function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.flat().filter(Boolean));
  return node;
}

/** One of pgbell's messages, with its `commands` set as code. */
export function message(text) {
  return text.split(/`(pgbell [^`]*)`/).map((part, i) => (i % 2 ? element('code', '', part) : part));
}

export function number(value) {
  return Math.round(value).toLocaleString('en-US');
}

export function count(amount, noun) {
  return `${number(amount)} ${noun}${amount === 1 ? '' : 's'}`;
}

export function duration(seconds) {
  const whole = Math.round(seconds);
  if (seconds > 0 && seconds < 0.9995) return `${Math.round(seconds * 1000)}ms`;
  if (seconds < 10 && seconds !== whole) return `${seconds.toFixed(1)}s`;
  if (whole < 60) return `${whole}s`;
  if (whole < 3600) return `${Math.floor(whole / 60)}m ${whole % 60}s`;
  if (whole < 86400) return `${Math.floor(whole / 3600)}h ${Math.floor(whole / 60) % 60}m`;
  return `${Math.floor(whole / 86400)}d ${Math.floor(whole / 3600) % 24}h`;
}
