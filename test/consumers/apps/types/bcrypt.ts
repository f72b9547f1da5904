// A program for `bcrypt`, which must compile with that package's types and with ours.
import bcrypt, { compare, genSalt, hash } from 'bcrypt';

export const stored: Promise<string> = genSalt(10, 'a').then((salt) =>
  hash(Buffer.from('a'), salt),
);
export const isRight: boolean = bcrypt.compareSync('a', bcrypt.hashSync('a', bcrypt.genSaltSync()));
export const rounds: number = bcrypt.getRounds('a');
genSalt((_, salt) => salt.length);
genSalt(10, 'b', (error: Error | undefined, salt: string) => [error, salt]);
hash('a', 10, (error, result) => [error?.message, result.length]);
compare('a', 'b', (error: Error | undefined, same: boolean) => [error, same]);
// @ts-expect-error: a password is no number.
hash(5, 10);
