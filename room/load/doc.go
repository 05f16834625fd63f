// Package load fills a server with bots, and measures what they see. It is the
// command "gridtick load", which plays any game with random inputs.
//
//   - Make bots predict, or play as people do: [Game], [Pilot].
//   - Give a game a load command of its own: [Main], or [Command] inside a larger one.
//   - Play a load from Go: [Run], [Options], [Report].
package load
