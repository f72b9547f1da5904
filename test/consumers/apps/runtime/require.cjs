const hashlanes = require('hashlanes');

import('../check.js').then(({ check }) => check(hashlanes)).then(console.log);
