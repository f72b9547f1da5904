import 'hashlanes/worker';
