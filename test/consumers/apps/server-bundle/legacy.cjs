const bcrypt = require('hashlanes/compat/bcrypt');

exports.hash = () => bcrypt.hash('password', 4);
