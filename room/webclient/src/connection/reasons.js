// What each way to lose a link or a seat means. docs/protocol.md has the table, and the Go
// client has the same rules in reasons.go.

/** A link that ended for one of these may well work the next time. Any other reason is final. */
const PASSING = new Set([
  "connection_lost",
  "unreachable",
  "timeout",
  "slow_consumer",
  "too_many_connections",
  "cluster_unavailable",
]);

/** The server's own final reasons, which count whatever the close code. */
const FINAL = new Set([
  "replaced",
  "kicked",
  "unauthorized",
  "shutdown",
  "rate_limited",
  "message_too_large",
  "invalid_text",
  "protocol_error",
  "bad_message",
]);

/** With these, a node that a redirect led to ends the seat, but not the session. */
const SEAT_ENDS = new Set(["shutdown", "bad_token", "node_lost", "room_hung"]);

/** These refusals of a resume say nothing about the seat. */
const RESUME_LATER = new Set(["busy", "rate_limited", "too_many_redirects"]);

/** Close codes with one meaning. Other libraries put prose in their text. */
const FAULTS = new Map([
  [1002, "protocol_error"],
  [1007, "invalid_text"],
  [1009, "message_too_large"],
]);

/** Close codes with which a proxy or a host says that it is going away. */
const GOING_AWAY = new Set([1001, 1011, 1012, 1013, 1014]);

/**
 * @param {number} code of a close frame
 * @param {string} text
 */
export function closeReason(code, text) {
  const fault = FAULTS.get(code);
  if (fault) return fault;
  if (!text || text === "closed") return "connection_lost";
  const known = PASSING.has(text) || FINAL.has(text);
  if (GOING_AWAY.has(code) && !known) return "connection_lost";
  return text;
}

/** @param {string} reason why a link ended */
export function worthRetrying(reason) {
  return PASSING.has(reason);
}

/** @param {string} reason why a node that a redirect led to closed the link */
export function endsOnlyTheSeat(reason) {
  return SEAT_ENDS.has(reason);
}

/** @param {string} reason why a resume failed */
export function worthResumingLater(reason) {
  return PASSING.has(reason) || RESUME_LATER.has(reason);
}
