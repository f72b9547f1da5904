// A password comes from the terminal or from standard input. As an argument, other users could see it.
import { encodingOf } from './input.js';

/** The library's own limit, and room for a mark and a line end. */
const MAX_BYTES = 2 ** 20 + 8;

/** What a shell gives for a program that Ctrl-C has ended. */
const INTERRUPTED = 130;

async function ask(prompts: readonly string[]): Promise<string[]> {
  // Loaded here, since every command would take longer to start.
  const [{ createInterface }, { Writable }] = await Promise.all([
    import('node:readline'),
    import('node:stream'),
  ]);
  // readline turns the terminal's echo off, and its own goes nowhere.
  const output = new Writable({ write: (_chunk, _encoding, done) => done() });
  process.env.TERM = 'xterm'; // For a dumb terminal, readline would take Backspace for a character.
  const terminal = createInterface({
    input: process.stdin,
    output,
    terminal: true,
    historySize: 0,
  });
  terminal.on('SIGINT', () => {
    terminal.close();
    process.stderr.write('\n');
    process.exit(INTERRUPTED);
  });
  const lines = terminal[Symbol.asyncIterator]();
  const answers = [];
  try {
    for (const prompt of prompts) {
      process.stderr.write(prompt);
      const { done, value } = await lines.next();
      process.stderr.write('\n');
      if (done) throw new Error('no password was typed');
      if (value.includes('\ufffd'))
        throw new Error('the terminal does not send UTF-8; pipe the password in');
      answers.push(value);
    }
    return answers;
  } finally {
    terminal.close();
  }
}

/** Text, so that it matches in its other Unicode forms too. Bytes that are no text stay as they are. */
async function readPiped(): Promise<string | Uint8Array> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of process.stdin) {
    length += chunk.length;
    if (length > MAX_BYTES) throw new Error('the password is longer than 1 MiB');
    chunks.push(chunk);
  }
  const bytes = Buffer.concat(chunks);
  const lessLineEnd = (text: string) => text.replace(/\r?\n$/, '');
  try {
    return lessLineEnd(new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes));
  } catch {
    return Buffer.from(lessLineEnd(bytes.toString('latin1')), 'latin1');
  }
}

export async function readPassword({ isNew }: { isNew: boolean }): Promise<string | Uint8Array> {
  if (!process.stdin.isTTY) return readPiped();
  const [password = '', again = password] = await ask(
    isNew ? ['Password: ', 'Again: '] : ['Password: '],
  );
  if (password !== again) throw new Error('the two passwords differ');
  return password;
}
