// Loaded before a server whose provider has no setting: Microsoft's hosts become the test's own.
const realFetch = globalThis.fetch;
globalThis.fetch = (url, options) =>
  realFetch(String(url).replace(/^https:\/\/(login\.microsoftonline|graph\.microsoft)\.com/, process.env.MICROSOFT_ORIGIN), options);
