import * as measurements from './measurements/index.js';

const [name, options] = process.argv.slice(2);
console.log(JSON.stringify(await measurements[name](JSON.parse(options))));
