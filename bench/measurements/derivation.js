import { contenders } from '../contenders/derivation.js';
import { loadAll, takeTurns } from './support.js';

export async function derivation({ scheme, costs, names, rounds, warmUps }) {
  return takeTurns(await loadAll(contenders[scheme], names, costs), rounds, 0, warmUps);
}
