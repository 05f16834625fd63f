// Package admin shows an operator what a server is doing: Prometheus metrics
// at /metrics, profiles at /debug/pprof/, and at / an inspector page that lists
// the rooms and draws a chosen one live.
//
// It has no login and shows the ids of private rooms, so serve [Handler] on an
// address of its own that players cannot reach. Prometheus imports expvar,
// which adds /debug/vars to http.DefaultServeMux; lobby.Server hides that, but
// a server of your own should use its own mux.
//
// # By task
//
//   - Serve all three: [Handler].
//   - Add a game's own metrics: register them with Prometheus as usual, as
//     promauto does. The page includes the default registry.
//   - Let the inspector draw a game of your own: [room.Inspector].
//   - Read the figures in Go instead: [room.Manager.Stats].
package admin
