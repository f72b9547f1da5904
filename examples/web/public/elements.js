// Strings become text here, never markup, so a file's name can hold anything.

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Shows a message. Its `tone` is 'good', 'bad' or none. A screen reader hears only of a change. */
export function showMessage(target, text = '', tone = '') {
  if (target.textContent !== text) target.textContent = text;
  target.dataset.tone = tone;
}
