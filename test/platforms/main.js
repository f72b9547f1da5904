// main.js <entry> <check>: runs a check with the JSON on its standard input, and prints the result.
import { text } from 'node:stream/consumers';

const [entry, check] = process.argv.slice(2);
const { checks } = await import(entry);
const result = await checks[check](JSON.parse(await text(process.stdin)));
// The web entry's timers keep a process alive.
process.stdout.write(JSON.stringify(result), () => process.exit());
