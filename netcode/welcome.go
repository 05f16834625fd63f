package netcode

import "strconv"

func (c *Client) receiveWelcome(r *bitReader) error {
	c.Reset()
	version := r.bits(8)
	if r.ok() && version != protocolVersion {
		r.fail("it is of protocol version " + strconv.Itoa(int(version)) + ", and this client speaks 1")
	}
	epoch := r.bits(32)
	g := readWelcome(r)
	worldMap := r.blob()
	if err := r.end(); err != nil {
		return err
	}
	c.game = g
	c.forecast.client = c
	c.receipts.stream = uint32(epoch)
	c.receipts.sentTick = c.tick
	if err := c.checkTypes(); err != nil {
		return err
	}
	if err := c.loadMap(c.tick, worldMap); err != nil {
		return err
	}
	c.out.start(beginMessage)
	c.out.bits(epoch, 32)
	c.send()
	if c.options.OnStart != nil {
		c.options.OnStart()
	}
	return nil
}

func readWelcome(r *bitReader) game {
	g := game{welcomed: true, byID: map[ID]*Entity{}}
	g.tick = r.tick()
	g.tickRate = int(r.upTo(maxTickRate, 7, "the tick rate"))
	g.playerID = r.text()
	if g.tickRate == 0 {
		r.fail("the tick rate is zero")
	}
	g.sentView = int64(g.tick * viewSteps)
	g.timeline = timeline{rate: float64(g.tickRate)}
	g.pacer = newPacer(g.tickRate)

	schemas := schemaReader{bitReader: r}
	g.input = schemas.layout()
	g.state.layout = schemas.layout()
	g.state.record = make([]uint64, g.state.layout.words)
	g.constants = schemas.layout().readFull(r, new([]uint64))
	for role := range stateRole {
		count := r.upTo(maxDeclarations, 4, "a list of declarations")
		for ; count > 0 && r.ok(); count-- {
			d := &declaration{role: role, name: r.text(), layout: schemas.layout()}
			if role == commandRole {
				d.reply = schemas.layout()
			}
			g.declared[role] = append(g.declared[role], d)
		}
	}
	return g
}

// checkTypes compares the Go types that were set up before this game with the server's.
func (c *Client) checkTypes() error {
	for _, l := range c.listeners {
		if _, err := c.find(l.event); err != nil {
			return err
		}
	}
	if c.sampler.layout != nil && c.sampler.layout.goType == nil {
		c.sampler = sampler{} // a random input, made for the previous game's schema
	}
	if c.sampler.layout != nil {
		if err := c.sampler.layout.mismatch(c.input); err != nil {
			return err
		}
	}
	if c.predictor.layout != nil {
		return c.checkPredicted(c.predictor.layout, c.predictor.input)
	}
	return nil
}

// checkPredicted wants some kind to match the predicted state. Failing that, it compares with the most similar.
func (c *Client) checkPredicted(state, input *layout) error {
	if err := input.mismatch(c.input); err != nil {
		return err
	}
	var closest error = &detailed{ErrMismatch, "the server has no kinds of entity"}
	best := -1
	for _, kind := range c.declared[kindRole] {
		err := state.mismatch(kind.layout)
		if err == nil {
			return nil
		}
		shared := 0
		for i := range state.fields {
			shared += int(bit(kind.layout.member(state.fields[i].name) != nil))
		}
		if shared > best {
			closest = err
			best = shared
		}
	}
	return closest
}
