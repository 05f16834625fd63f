// Package client is the Go client, for bots, tests and games written in Go. It
// also builds for GOOS=js.
//
// A [Client] has no goroutine of its own to race with a frame loop: it works
// when it is called. Requests return a [Call] at once, which can be waited
// for, checked later or ignored.
//
// # By task
//
//   - Connect: [Dial], [Options]. As a guest who is known next time: [GuestToken].
//   - Get into a room: [Client.QuickMatch], [Client.Create], [Client.Join],
//     [Client.Spectate], [Client.List], [Client.Find].
//   - In a room: [Client.Room], [Client.Ready], [Client.Start], [Client.Chat],
//     [Client.Kick], [Client.TakeSeat], [Client.Leave].
//   - Play: [Predict] once, then each frame netcode.SetInput, [Client.Update],
//     and draw [Client.World] and the entities of [Client.Game].
//   - Draw map changes in step with the entities: [Client.DrawnWorld].
//   - Follow a move to another room or zone: [Options.OnMoved].
//   - Play over a lossy link: [Options.Lane], [Client.Lane].
//   - Write a bot: the same, with [Client.Sleep] between ticks.
//   - Show the connection's state: [Client.Connection], [Client.Draining],
//     [Client.LeftReason], [Client.Err].
//   - Test a game with no sockets: package roomtest.
package client
