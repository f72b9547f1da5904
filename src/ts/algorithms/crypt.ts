// sha-crypt, md5-crypt and phpass as jobs. src/c/crypt/chain.h is the other side.
//
// Each job gives the digest's bytes in the order in which a stored string writes them. A salt is the
// bytes of its text.
import md5CryptKernel from '#kdf-kernel/md5-crypt';
import phpassKernel from '#kdf-kernel/phpass';
import sha256CryptKernel from '#kdf-kernel/sha256-crypt';
import sha512CryptKernel from '#kdf-kernel/sha512-crypt';
import type { Bytes, Range } from '../common/bytes.js';
import { copyInputs, type KdfKernel, kdfJob } from '../kdf-driver/job.js';
import type { KdfPlan } from '../kdf-driver/plan.js';
import type { JobSpec } from '../task/contract.js';

/** Every link of a chain hashes the password anew, so its length is a cost. */
export const MAX_CRYPT_PASSWORD_LENGTH = 4096;

/** The work area holds this many messages, each with the password twice and this many other bytes. */
const MESSAGES = 8;
const MESSAGE_EXTRA_BYTES = 256;

/** Half a millisecond of SHA-256, the slowest of the hashes. */
const BYTES_PER_ROUND = 131_072;

/** No stored hash has so few links. The known answers are by passlib's code, held to this number. */
const KNOWN_LINKS = 4;

interface Scheme {
  readonly kernel: KdfKernel;
  readonly saltLengths: Range;
  /** The known answer, for the password `pw`. A character for each byte. */
  readonly knownSalt: string;
  readonly knownDigest: string;
}

const SHA256_CRYPT: Scheme = {
  kernel: sha256CryptKernel,
  saltLengths: [0, 16],
  knownSalt: 'sj',
  knownDigest:
    '\x09\x09\xad\x54\x97\x77\x18\x19\x39\x24\x3f\xba\xea\x17\xf2\x9b' +
    '\x4a\xe8\x03\x55\x66\x2b\x53\xe1\x3a\x2c\x13\xc4\x26\x54\x8b\x7d',
};

const SHA512_CRYPT: Scheme = {
  kernel: sha512CryptKernel,
  saltLengths: [0, 16],
  knownSalt: 'sj',
  knownDigest:
    '\xee\xf5\xa1\x07\xe4\x8f\xeb\x79\xb5\x4b\x88\x31\x10\x97\x0e\x47' +
    '\xfc\xd2\x0b\x66\xf9\xf6\x30\xa4\xa0\x14\x41\xd2\x6c\xf8\xb1\x15' +
    '\x6a\x01\x8b\x0e\xe3\x24\x37\x73\x1d\xf4\x52\x8b\x52\x59\x2f\xa7' +
    '\x0e\xbb\x3a\x02\xf0\x08\x88\x51\xcd\xdf\xae\x27\x9e\xd1\x0a\xce',
};

const MD5_CRYPT: Scheme = {
  kernel: md5CryptKernel,
  saltLengths: [0, 8],
  knownSalt: 'salt',
  knownDigest: '\x63\xc8\xf6\xa2\x58\xe3\x86\x90\x85\x8f\x94\x3c\xd9\xc9\x88\x40',
};

const PHPASS: Scheme = {
  kernel: phpassKernel,
  saltLengths: [8, 8],
  knownSalt: 'saltsalt',
  knownDigest: '\xb7\x77\x24\x2c\x1c\x01\xb8\xb8\x26\xa3\xc9\x6f\x30\x08\xd0\x7c',
};

/** What the schemes call rounds are links here, since a round of a plan is many of them. */
interface Chain {
  readonly links: number;
  readonly isApache?: boolean;
}

function planChain({ links, isApache }: Chain, passwordLength: number): KdfPlan {
  const messageBytes = 2 * passwordLength + MESSAGE_EXTRA_BYTES;
  const linksPerRound = Math.floor(BYTES_PER_ROUND / messageBytes);
  return {
    memoryKiB: Math.ceil((passwordLength + MESSAGES * messageBytes) / 1024),
    threads: 1,
    rounds: 1 + Math.ceil(links / linksPerRound),
    lanes: 1,
    pieces: 1,
    parameters: [links, linksPerRound, isApache ? 1 : 0],
  };
}

function chainJob(
  call: string,
  { kernel, saltLengths, knownSalt, knownDigest }: Scheme,
  chain: Chain,
  password: unknown,
  salt: unknown,
): JobSpec {
  const inputs = copyInputs(call, [
    ['password', password, [0, MAX_CRYPT_PASSWORD_LENGTH]],
    ['salt', salt, saltLengths],
  ]);
  // Made now, because the inputs are empty here once they have gone to a worker.
  const work = planChain(chain, (inputs[0] as Bytes).length);
  const knownAnswer = {
    rounds: 2,
    lanes: 1,
    pieces: 1,
    parameters: [KNOWN_LINKS, KNOWN_LINKS, 0],
    inputs: ['pw', knownSalt],
    output: knownDigest,
  };
  const outputLength = knownDigest.length;
  return kdfJob(call, { kernel, knownAnswer, inputs, outputLength, plan: () => work });
}

/** `$5$` and `$6$`, with 1,000 to 999,999,999 rounds. */
export function shaCryptJob(
  call: string,
  { bits, rounds }: { readonly bits: 256 | 512; readonly rounds: number },
  password: unknown,
  salt: unknown,
): JobSpec {
  const scheme = bits === 256 ? SHA256_CRYPT : SHA512_CRYPT;
  return chainJob(call, scheme, { links: rounds }, password, salt);
}

/** `$1$` and Apache's `$apr1$`. */
export function md5CryptJob(
  call: string,
  { magic }: { readonly magic: '$1$' | '$apr1$' },
  password: unknown,
  salt: unknown,
): JobSpec {
  return chainJob(call, MD5_CRYPT, { links: 1000, isApache: magic === '$apr1$' }, password, salt);
}

/** `$P$` and `$H$`, with `log2Rounds` from 7 to 30. */
export function phpassJob(
  call: string,
  { log2Rounds }: { readonly log2Rounds: number },
  password: unknown,
  salt: unknown,
): JobSpec {
  return chainJob(call, PHPASS, { links: 2 ** log2Rounds }, password, salt);
}
