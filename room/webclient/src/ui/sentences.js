/**
 * What a player is told, by reason or error code. A page may add its game's own reasons, or translate these.
 * A Go test checks that every reason of the server is here.
 * @type {Record<string, string>}
 */
export const sentences = {
  // A request was refused.
  already_in_room: "You are already in a room.",
  bad_message: "The page and the server did not understand each other.",
  bad_save: "Your saved progress cannot be read. It has been left as it is.",
  busy: "The server is too busy just now. Try again in a moment.",
  cluster_unavailable: "The other servers cannot be reached just now. Try again in a moment.",
  draining: "The server is about to shut down. No new game can start.",
  game_started: "That game has already started.",
  newer_save: "Your progress was saved by a newer version of the game. Try again in a moment.",
  no_identity: "You must be signed in to play here.",
  not_admitted: "The game did not let you in.",
  not_host: "Only the host can do that.",
  not_in_room: "You are not in a room.",
  not_ready: "A game needs enough players, and takes only those who are ready.",
  overloaded: "The server is too busy for another game. Try again in a moment.",
  rate_limited: "Too fast. Wait a moment, then try again.",
  room_full: "That room is full.",
  room_not_found: "There is no such room. It may have closed.",
  save_unavailable: "Your saved progress cannot be loaded just now. Try again in a moment.",
  too_many_rooms: "The server has no space for another room. Try again later.",
  unknown_type: "The server does not understand this page. It may be out of date.",
  wrong_zone: "You cannot go there from where you are.",

  // The seat is gone.
  bad_checkpoint: "The server has restarted, and could not bring your game back.",
  bad_token: "Your seat is gone. The server may have restarted, or you were away for too long.",
  game_failed: "The game could not be started.",
  game_over: "The game is over.",
  game_panic: "The game stopped because of a fault on the server.",
  kicked: "The host removed you from that room.",
  took_seat: "You have taken a seat.",
  left: "You have left the game.",
  made_way: "A bot gave its seat to a person.",
  node_lost: "The server that held your room has gone down.",
  replaced: "You are playing in another tab or on another device.",
  resume_expired: "You were away for too long, and your seat is gone.",
  room_empty: "Every player has left.",
  room_hung: "The game stopped responding, so the server closed it.",
  room_moved: "The room has moved to another server.",
  server_restarted: "The server has restarted, and your game is gone.",
  shutdown: "The server has shut down.",
  transferred: "You have gone to another room.",
  wait_timeout: "The room closed, because its game did not start in time.",

  // The connection ended.
  closed: "The connection is closed.",
  connection_lost: "The connection was lost.",
  forbidden_origin: "The server does not accept players from this site.",
  invalid_text: "The server could not read some text that this page sent.",
  message_too_large: "A message was too large to be sent.",
  protocol_error: "The page and the server do not speak the same version.",
  slow_consumer: "Your connection was too slow to keep up with the game.",
  timeout: "The server stopped answering.",
  too_many_connections: "The server is full. Try again later.",
  unauthorized: "You are not signed in, or your sign-in has expired.",
  unreachable: "The server cannot be reached.",

  // The client gave up by itself.
  game_ended: "The game has ended.",
  game_restarted: "The game has started again.",
  not_playing: "The game is not running.",
  too_many_guests: "Too many new players have come from your network. Try again in a minute.",
  too_many_redirects: "The servers could not agree on where your room is.",
  too_many_requests: "The server has not answered your earlier requests yet.",

  // The status banner's own words.
  outdated: "The game has been updated.",
  updating: "The game has been updated. Loading it…",
  reconnecting: "The connection was lost. Reconnecting…",
  waiting_for_server: "Waiting for the server. The page goes on when it is back.",
};

/**
 * Words a reason or an error for a player. The result may hold a game's own text: never show it as HTML.
 * @param {string | {code?: string, message: string}} cause
 */
export function explain(cause) {
  const code = typeof cause === "string" ? cause : (cause.code ?? "");
  if (Object.hasOwn(sentences, code)) return sentences[code];
  if (typeof cause === "string") return asSentence(`you are out of the game: ${cause}`);
  return asSentence(cause.message);
}

/** @param {string} text */
function asSentence(text) {
  const stop = /\p{Sentence_Terminal}$/u.test(text) ? "" : ".";
  return text.charAt(0).toUpperCase() + text.slice(1) + stop;
}
