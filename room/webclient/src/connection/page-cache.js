/**
 * Follows the page into the browser's back/forward cache and out of it. A cached page runs no
 * code, but Chromium keeps its sockets open and answers the server's pings for it.
 * @param {() => void} entered the last code that the page runs before it is cached
 * @param {() => void} restored the page is shown again
 * @returns {() => void} stops following
 */
export function followPageCache(entered, restored) {
  if (!globalThis.document) return () => {};
  const listening = new AbortController();
  const options = { signal: listening.signal };
  let leaving = false;

  const hide = (/** @type {PageTransitionEvent} */ event) => {
    leaving = event.persisted;
  };
  // This comes after every pagehide listener, so the page's own can still say goodbye to the server.
  // A tab that is frozen in the background has had no pagehide, and keeps its link.
  const freeze = () => {
    if (leaving) entered();
  };
  const show = (/** @type {PageTransitionEvent} */ event) => {
    leaving = false;
    if (event.persisted) restored();
  };
  globalThis.addEventListener("pagehide", hide, options);
  document.addEventListener("freeze", freeze, options);
  globalThis.addEventListener("pageshow", show, options);
  return () => listening.abort();
}
