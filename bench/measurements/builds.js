// The builds of one kernel beside each other.
import * as argon2 from '../contenders/argon2.js';
import * as hashes from '../contenders/hashes.js';
import { importTesting } from '../contenders/testing.js';
import { noise, takeTurns } from './support.js';

const PASSWORD = 'correct horse battery staple';

/** A hash's call on 1 MiB, Argon2id's for a case, or a job of the pool with these costs. */
async function callFor({ name, caseName, job, costs, salt }) {
  if (caseName) return argon2.contenders.hashlanes(argon2.cases[caseName]);
  if (job) {
    const testing = await importTesting();
    return () => testing.submitForKey(testing[job](name, costs, PASSWORD, salt), {});
  }
  const [hash, message] = [await hashes.ours(name)(), noise(2 ** 20)];
  return () => hash(message);
}

/** For each subject: the build that the library chose, and the results of all its builds, forced. */
export async function builds({ subjects, rounds }) {
  const { buildsInUse, forceBuild } = await importTesting();
  const all = [];
  for (const { kernel, builds, ...subject } of subjects) {
    const inUse = () =>
      buildsInUse()
        .find((name) => name.startsWith(`${kernel}.`))
        ?.slice(kernel.length + 1);

    forceBuild();
    const call = await callFor(subject);
    await call();
    const chosen = inUse();

    let forced;
    const callIn = (build) => async () => {
      if (forced === build) return call();
      forced = build;
      forceBuild(`${kernel}.${build}`);
      const output = await call();
      if (inUse() !== build) throw new Error(`${kernel}.${build} was forced, and did not run.`);
      return output;
    };
    const calls = Object.fromEntries(builds.map((build) => [build, callIn(build)]));
    all.push({ chosen, results: await takeTurns(calls, rounds, 10) });
  }
  return all;
}
