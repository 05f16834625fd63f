// Package netcode keeps a game's state in step between a server and its clients: schemas, delta snapshots, an input
// queue, prediction, interpolation and lag compensation. It does no networking and reads no clock. Most games use it
// through room/match and room/client, and meet only its tags, declarations and [Context].
//
// # Describing a game
//
// A game's types are structs of bools, integers, floats, strings, [ID]s, structs, arrays and slices. Exported fields
// are sent, under their names in lower camel case. A `net` tag holds options, separated by commas:
//
//	step=1/256          a float that is a multiple of the step; small changes cost few bits
//	min=-1,max=1,bits=8 a float on 2^bits levels, with zero and both ends exact
//	angle               radians in (-π, π], wrapping; bits defaults to 16
//	min=0,max=100       limits of any other number; a float's default to ±1e15
//	lerp                a float that is interpolated when drawn
//	teleport=3          with lerp: a larger change in one tick is a jump, drawn with no glide
//	cosmetic            a wrong prediction of it is not a correction
//	solid=1             a bool, or group bits, that make the entity block a square of this size around its x and y;
//	                    true is the bit 1, and false or 0 blocks nothing
//	owner               a top-level field of an entity that only its owner receives
//	len=8               the most elements of a slice; required
//	bytes=32            the most bytes of a string; the default is 128
//	name=hp             the name on the wire
//	-                   not sent
//
// Options on an array or a slice apply to its elements, and those on a struct to its untagged floats.
// Declare what a game sends with [NewKind], [NewState], [NewEvent], [NewCommand] and [NewInput], and write its rule of
// movement as a [Step].
//
// # In a step
//
//   - Do more than move: [Spawn], [Change], [Context.Remove], [Emit], and edits to [Context.World].
//   - Look around: [Near], [All], [Context.Occupied], [Context.Solids].
//
// # On the server
//
// Package room/match does all of this for a game that uses it.
//
//   - Replicate entities: [NewServer], [Kind.Put], [Server.Commit], [Peer.Update].
//   - Pay only for what changes: [Kind.Keep], [Server.Remove], [Server.Touched], [Server.CheckKept].
//   - Send less: [Peer.SetSendRate], [Peer.Due], [Peer.SetBudget], [Peer.Throttle].
//   - Run inputs and commands: [Peer.Receive], [Peer.Step], [Kind.Quantize], [Command.Handle].
//   - Run steps that use their context: [Stage], [RunStep].
//   - Send events and map changes: [Event.Broadcast], [Server.ChangeCells], [Peer.Flush].
//   - Judge a shot as the shooter saw it: [Kind.Rewind].
//   - Serve another protocol: [Input.Push], [Peer.Visible], [Replica.Public].
//   - Record: [Peer.Keyframe].
//
// # On the client
//
//   - Follow a game: [NewClient], [Client.Receive], [Client.Update], [Client.Stats].
//   - Draw it: [Client.Entities], [Entity.Drawn], then [Decode] or, with no Go types, [Value.Map].
//   - Play it: [SetInput], [Predict], [Event.On], [Command.Call].
//   - Find the cause of a correction: [ClientOptions.OnCorrection].
//   - Write a tool for any game: [Client.SetRandomInput], [Client.TypeScript].
//
// docs/netcode.md explains how it works, and docs/protocol.md the bytes.
package netcode
