// The package with no bundler. The query says where it runs, and where it comes from.
import { check } from '../check.js';

const query = new URLSearchParams(location.search);
const library = `${query.get('origin') ?? '/'}node_modules/hashlanes/dist`;

const nextMessage = (target) =>
  new Promise((resolve) => {
    target.onmessage = ({ data }) => resolve(data);
  });

function workerUrl() {
  const url = `${library}/worker/web.js`;
  const policy = globalThis.trustedTypes?.createPolicy('app', { createScriptURL: () => url });
  return policy?.createScriptURL('') ?? url;
}

const places = {
  async page() {
    const hashlanes = await import(`${library}/web/index.js`);
    if (query.has('file')) {
      const url = workerUrl();
      hashlanes.configure({ createWorker: () => new Worker(url) });
    }
    return check(hashlanes);
  },
  worker: () => nextMessage(new Worker('worker.js', { type: 'module' })),
  async serviceWorker() {
    await navigator.serviceWorker.register('service-worker.js', { type: 'module' });
    (await navigator.serviceWorker.ready).active.postMessage('check');
    return nextMessage(navigator.serviceWorker);
  },
};

document.title = await places[query.get('in') ?? 'page']();
