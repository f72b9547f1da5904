module.exports = require('hashlanes/compat/argon2');
