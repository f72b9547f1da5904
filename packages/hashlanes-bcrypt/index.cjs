module.exports = require('hashlanes/compat/bcrypt');
