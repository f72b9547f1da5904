import adapter = require('hashlanes/compat/bcrypt');

export = adapter;
