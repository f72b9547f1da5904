// Hashes a file, by path and by handle, while pipes wait for their writers.
import { execFile } from 'node:child_process';
import { open } from 'node:fs/promises';
import { hashFile, md5, toHex } from 'hashlanes';

const [file, ...pipes] = process.argv.slice(2);
const ofPipes = pipes.map((pipe) => hashFile(md5, pipe));
const handle = await open(file, 'r+');
const ofFiles = [await hashFile(md5, file), await hashFile(md5, handle)];
await handle.close();
for (const pipe of pipes) execFile('sh', ['-c', 'printf text > "$0"; sleep 0.1', pipe]);
console.log(JSON.stringify([...ofFiles, ...(await Promise.all(ofPipes))].map(toHex)));
