import { Socket } from "./socket.js";

/** @import { ConnectOptions } from "./client.js" */

/**
 * @param {string | URL} url absolute, or relative to the page; http and https become ws and wss
 * @param {string} [base]
 */
export function socketUrl(url, base = globalThis.location?.href) {
  const resolved = new URL(url, base);
  resolved.hash = "";
  return resolved.href.replace(/^http/, "ws");
}

/**
 * Opens a socket. Tokens travel as subprotocols: browsers can set no header, and URLs are logged.
 * @param {string} url
 * @param {ConnectOptions} options
 * @param {number} greetingMs
 * @param {string} [seatToken] admits the client to the node that owns its room
 */
export async function dial(url, options, greetingMs, seatToken) {
  const WebSocket = options.WebSocket ?? globalThis.WebSocket;
  if (!WebSocket) {
    throw new TypeError("gridtick: there is no global WebSocket; pass one as the WebSocket option");
  }
  const token = typeof options.token === "function" ? await options.token() : options.token;
  const protocols = ["gridtick.v1"];
  if (token) protocols.push(`gridtick.token.${base64url(token)}`);
  if (seatToken) protocols.push(`gridtick.seat.${seatToken}`);
  return new Socket(WebSocket, url, protocols, greetingMs);
}

/** @param {string} text */
function base64url(text) {
  const bytes = String.fromCharCode(...new TextEncoder().encode(text));
  return btoa(bytes).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}
