import { runtimeInfo } from 'hashlanes';
import './note-panel.js';
import './file-panel.js';
import './benchmark-panel.js';

const { mode, threads, simd, reason } = await runtimeInfo();
const facts = `Mode: ${mode} · Threads: ${threads} · SIMD: ${simd ? 'yes' : 'no'}`;
document.querySelector('#runtime').textContent = reason ? `${facts} · Because ${reason}` : facts;
