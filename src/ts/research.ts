// `hashlanes/research`: functions for study and for reproducing published results.
export { m14 } from './algorithms/kangaroo-twelve.js';
