// Engines are told apart by what they have, since a worker or a runtime may give no name, or a false one.

/** The engine of Safari and Bun. No other gives its errors a `line`. */
export const isJavaScriptCore = () => 'line' in new Error();

/** No other browser has this global. */
export const isFirefox = () => 'InternalError' in globalThis;
