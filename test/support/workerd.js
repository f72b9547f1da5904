import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Writes config.capnp, for a worker made of these files in the folder. The first is its entry. */
export function writeWorkerdConfig(folder, files, compatibilityDate) {
  const modules = files.map(
    (file) => `(name = "${file}", ${file.endsWith('.js') ? 'esModule' : 'wasm'} = embed "${file}")`,
  );
  writeFileSync(
    join(folder, 'config.capnp'),
    `using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (
      services = [(name = "main", worker = (
        modules = [${modules}],
        compatibilityDate = "${compatibilityDate}"))],
      sockets = [(name = "http", http = (), service = "main")]);`,
  );
}
