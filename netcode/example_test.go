package netcode_test

import (
	"fmt"
	"log"
	"time"

	"github.com/gridtick/gridtick/netcode"
)

type Input struct {
	DX float64 `net:"min=-1,max=1,bits=8"`
}

type Runner struct {
	X       float64 `net:"step=1/256,lerp"`
	Stamina uint8   `net:"max=100,owner"`
}

var (
	inputs  = netcode.NewInput[Input]()
	runners = netcode.NewKind[Runner]("runner")
)

// run is the one rule that both ends use. Its world is the length of the track.
func run(c *netcode.Context[float64], r *Runner, in Input) {
	r.X = min(r.X+float64(in.DX*7.5*c.DT), c.World)
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// A server and a client with nothing between them. The client is always a step ahead, and never wrong.
func Example() {
	const track = 100.0
	server, err := netcode.NewServer(nil, inputs, runners)
	check(err)
	peer, runner := server.Join("ann"), Runner{Stamina: 100}
	peer.Control(server.NewID())
	peer.Connect()

	client := netcode.NewClient(&netcode.ClientOptions{Send: func(message []byte) { check(peer.Receive(message)) }})
	check(netcode.Predict(client, func() float64 { return track }, run))
	check(netcode.SetInput(client, Input{DX: 1}))

	for tick := range 3 {
		now := time.Duration(tick) * time.Second / 30
		peer.Step(func(v netcode.Value, _ bool) {
			var in Input
			check(netcode.Decode(v, &in))
			run(&netcode.Context[float64]{World: track, DT: 1.0 / 30}, &runner, in)
			runners.Quantize(&runner)
		})
		runners.Put(server, peer.Controlled(), peer.PlayerID(), &runner)
		server.Commit()
		peer.Update(server.Replicas(), nil, func(message []byte) { check(client.Receive(now, message)) })

		client.Update(now)
		var predicted Runner
		check(netcode.Decode(client.Me().Predicted(), &predicted))
		fmt.Println("server", runner.X, "client", predicted.X, "corrections", client.Stats().Corrections)
	}
	// Output:
	// server 0 client 0.25 corrections 0
	// server 0.25 client 0.5 corrections 0
	// server 0.5 client 0.75 corrections 0
}

// A tool can follow any game, since the welcome describes its types.
func ExampleClient_withoutTypes() {
	server, err := netcode.NewServer(nil, runners)
	check(err)
	peer := server.Join("tool")
	peer.Connect()
	runners.Put(server, server.NewID(), "ann", &Runner{X: 2.5, Stamina: 80})
	server.Commit()

	client := netcode.NewClient(nil)
	peer.Update(server.Replicas(), nil, func(message []byte) { check(client.Receive(0, message)) })
	for e := range client.Known() {
		fmt.Println(e.Kind(), "of", e.Owner(), e.Latest().Map())
	}
	// Output: runner of ann map[stamina:0 x:2.5]
}

func ExampleSchema_Snap() {
	schema, err := netcode.NewSchema[Runner]()
	check(err)
	runner := Runner{X: 0.3, Stamina: 250}
	schema.Snap(&runner)
	fmt.Printf("%+v\n", runner)
	// Output: {X:0.30078125 Stamina:100}
}

func ExampleNewSchema() {
	type Stick struct {
		Tilt float64 `net:"bits=8"`
	}
	_, err := netcode.NewSchema[Stick]()
	fmt.Println(err)
	// Output: netcode: bad schema: netcode_test.Stick.Tilt has bits, which needs min and max, or angle
}
