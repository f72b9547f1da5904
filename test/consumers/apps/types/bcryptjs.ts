// A program for `bcryptjs`, which must compile with that package's types and with ours.
import * as bcrypt from 'bcryptjs';

export const isRight: Promise<boolean> = bcrypt
  .hash('a', 10)
  .then((one) => bcrypt.compare('a', one));
export const facts: [string, boolean] = [bcrypt.getSalt('a'), bcrypt.truncates('a')];
bcrypt.genSalt(10, (error: Error | null, salt?: string) => [error, salt]);
bcrypt.hash(
  'a',
  10,
  (error: Error | null, result?: string) => [error, result],
  (part) => part.toFixed(),
);
bcrypt.compare('a', 'b', (error, same) => [error?.message, same === true]);
