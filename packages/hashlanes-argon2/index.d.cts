import adapter = require('hashlanes/compat/argon2');

export = adapter;
