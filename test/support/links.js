import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const anchorsOf = (file) =>
  readFileSync(file, 'utf8')
    .match(/^#+ .*/gm)
    .map((heading) =>
      heading
        .toLowerCase()
        .replace(/^#+ |[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );

/** The links of a Markdown page in a folder that lead to no file, or to no heading in it. */
export function deadLinksOf(folder, page) {
  const text = readFileSync(join(folder, page), 'utf8');
  return [...text.matchAll(/\]\(([^)#]*)#?([^)]*)\)/g)]
    .filter(([, path, anchor]) => {
      const file = join(folder, path ? join(dirname(page), path) : page);
      return !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor));
    })
    .map(([link]) => link);
}
