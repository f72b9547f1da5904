import * as measurements from './measure.js';

const [name, options] = process.argv.slice(2);
console.log(JSON.stringify(await measurements[name](JSON.parse(options))));
