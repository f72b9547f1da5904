// What every engine is asked to do. It runs in pages too, so it uses nothing of Node's.
import { decode, decodeOptions, hex, pattern } from '../support/bytes.js';

/** From the test suite of Argon2's reference implementation. The last is shared among threads. */
const LOGINS = [
  '$argon2id$v=19$m=65536,t=2,p=1$c29tZXNhbHQ$CTFhFdXPJO1aFaMaO6Mm5c8y7cJHAph8ArZWb2GRPPc',
  '$argon2i$v=19$m=65536,t=2,p=4$c29tZXNhbHQ$RdescudvJCsgt3ub+b+dWRWJTmaaJObG',
];

/** The checks, on the entries of one of the library's builds. */
export function checksOn(hashlanes, research, testing) {
  const all = { ...hashlanes, ...research };

  function compute({ name, input, options }, suffix = '') {
    if (name.endsWith('Job')) {
      const job = testing[name](name, options.costs, decode(input), decode(options.salt));
      return testing.submitForKey(job, {});
    }
    if (name === 'deriveKeys')
      return all
        .deriveKeys(input.password, input.parameters, options)
        .then((keys) => Object.values(keys)[0]);
    if (all[name].blockLength) return all[name](decode(input), decodeOptions(options));
    const { hash, ...others } = options;
    const { salt, ...rest } = decodeOptions(others);
    if (name === 'hkdf') return all.hkdf(all[hash], decode(input), decodeOptions(others));
    if (name === 'pbkdf2') return all.pbkdf2(all[hash], decode(input), salt, rest);
    return all[name + suffix](decode(input), salt, rest);
  }

  /** `hashMany` has code of its own in some kernels. Five messages fill the lanes and leave one over. */
  function isRightInLanes({ name, input, options, output }) {
    if (!all[name]?.blockLength || input.tuple || input.pattern > 2000) return true;
    const messages = Array(5).fill(decode(input));
    return hex(all.hashMany(all[name], messages, decodeOptions(options))) === output.repeat(5);
  }

  async function wrongAmong(vectors, suffix) {
    const wrong = [];
    for (const vector of vectors) {
      if (hex(await compute(vector, suffix)) !== vector.output || !isRightInLanes(vector))
        wrong.push(
          `${vector.name} ${JSON.stringify([vector.input, vector.options]).slice(0, 200)}`,
        );
    }
    return wrong;
  }

  const report = async (facts) => ({
    ...facts,
    builds: testing.buildsInUse(),
    ...(await hashlanes.runtimeInfo()),
  });

  function setUp({ force, threads = 2 }) {
    hashlanes.configure({ threads });
    testing.forceBuild(force);
  }

  return {
    /** Runs the vectors, and then jobs that are large enough for threads. */
    async vectors({ vectors, suffix, logins = true, ...settings }) {
      setUp(settings);
      const wrong = await wrongAmong(vectors, suffix);
      for (const stored of logins ? LOGINS : [])
        if (!(await hashlanes.verifyPassword(stored, 'password'))) wrong.push(stored);
      return report({ wrong, count: vectors.length });
    },

    /** Keeps each hash busy until an engine has optimised it, and then runs its vectors. */
    async hot({ vectors, msEach, ...settings }) {
      setUp(settings);
      const wrong = [];
      const message = pattern(70_000);
      for (const name of new Set(vectors.map((vector) => vector.name))) {
        const own = vectors.filter((vector) => vector.name === name);
        const options = decodeOptions(own[0].options);
        const input = own[0].input.tuple ? [message] : message;
        const digestsOfAll = () =>
          [
            hex(all[name](input, options)),
            own[0].input.tuple
              ? ''
              : hex(
                  hashlanes.hashMany(all[name], message.subarray(0, 6400), {
                    ...options,
                    inputLength: 200,
                  }),
                ),
          ].join();
        const cold = digestsOfAll();
        let isSteady = true;
        for (const end = performance.now() + msEach; performance.now() < end; )
          isSteady &&= digestsOfAll() === cold;
        if (!isSteady) wrong.push(`${name} changed its answer`);
        wrong.push(...(await wrongAmong(own)));
      }
      return report({ wrong, count: vectors.length });
    },

    /** Hashes the file that was chosen on the page, in every way. */
    async files({ partSize, ...settings }) {
      setUp(settings);
      const { blake3, kt128, md5, sha256, hashFile, hashParts, hashStream } = hashlanes;
      const [file] = document.querySelector('input').files;
      const fractions = [];
      const onProgress = (fraction) => fractions.push(fraction);
      const parts = [];
      for await (const { digests } of hashParts([md5], file, { partSize }))
        parts.push(hex(digests[0]));
      const tap = hashlanes.hashTransform(md5);
      const passed = await new Response(file.stream().pipeThrough(tap)).blob();
      return report({
        blake3: hex(await hashFile(blake3, file, { onProgress })),
        lastFraction: fractions.at(-1),
        several: (await hashFile([md5, sha256, kt128], file)).map(hex),
        response: hex(await hashStream(blake3, new Response(file))),
        tapped: [hex(await tap.digest), passed.size],
        parts,
      });
    },

    /** Logs in again and again, since an engine optimises a kernel only after a while. */
    async logins({ rounds, ...settings }) {
      setUp(settings);
      const answers = [];
      let progressFell = false;
      for (let round = 0; round < rounds; round++) {
        let last = 0;
        const onProgress = (fraction) => {
          progressFell ||= fraction <= last;
          last = fraction;
        };
        answers.push(await hashlanes.verifyPassword(LOGINS[round % 2], 'password', { onProgress }));
      }
      return report({ answers, progressFell });
    },
  };
}
