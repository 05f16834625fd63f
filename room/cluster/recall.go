package cluster

import (
	"context"
	"time"

	"github.com/gridtick/gridtick/room"
)

// Recall implements room.MovingDirectory. It acts only while the node is starting: a world
// that the game creates later is meant to be another.
func (r router) Recall(ctx context.Context, world room.Request) {
	if !r.saves() || time.Since(r.started) > r.options.pace.sweep {
		return
	}
	// After a crash, the world still belongs to the process before this one, until its lease lapses.
	for !r.sweep(ctx) && time.Since(r.started) < r.options.pace.request && ctx.Err() == nil {
		sleep(ctx, r.options.pace.poll)
	}
	if here, _ := r.rooms.SpareWorld(world); here != "" {
		return
	}
	ctx, cancel := r.requestContext(ctx)
	defer cancel()
	q := question{Recall: &room.Request{Kind: world.Kind, Properties: world.Properties, Private: world.Private}}
	peers, _ := r.view.peers()
	for _, p := range peers {
		given := r.ask(ctx, p, q).Room
		if given != "" && r.adopt(adoption{Room: given}).Refusal == "" {
			return
		}
	}
}

// giveBack answers a recall. If the asker then fails to adopt the world, its players' resumes find it a node.
func (n *Node) giveBack(world room.Request) answer {
	id, release := n.rooms.SpareWorld(world)
	if id == "" {
		return refuse(room.NotFound)
	}
	err := release()
	if err != nil {
		return refuse(err)
	}
	return answer{Offer: room.Offer{Room: id}}
}
