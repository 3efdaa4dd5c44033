export const startup = { signal: new AbortController().signal, note: () => {} };
