package match

import (
	"fmt"
	"reflect"
)

// checkBot returns [Options.Bot] as what it must be.
func checkBot[I any](option any) (func(p *Player) func() I, error) {
	newBot, ok := option.(func(p *Player) func() I)
	if option != nil && !ok {
		return nil, fmt.Errorf("match: Options.Bot is a %T, and must be a %v", option, reflect.TypeOf(newBot))
	}
	return newBot, nil
}

// queueBotInput asks a bot for this tick's input, which then takes the way of a person's.
func (g *game[I]) queueBotInput(p *Player) {
	think, known := g.bots[p]
	if !known && g.rules.Bot != nil {
		think = g.rules.Bot(p)
		g.bots[p] = think
	}
	var input I
	if think != nil {
		input = think()
	}
	g.declared.Push(p.peer, g.match.Tick(), &input)
}
