package netcode

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
)

type post struct {
	X, Y   float64 `net:"step=1/256"`
	Groups uint8   `net:"solid=2"`
	Secret int     `net:"-"`
}

var posts = NewKind[post]("post")

func newPostStage(t *testing.T) (st *Stage[int], reported *[]string) {
	t.Helper()
	s, err := NewServer(nil, posts)
	if err != nil {
		t.Fatal(err)
	}
	reported = new([]string)
	return NewStage(s, 0, &StageOptions{OnError: func(err error) { *reported = append(*reported, err.Error()) }}), reported
}

func TestAStepsMistakesAreReportedOnceByName(t *testing.T) {
	st, reported := newPostStage(t)
	posts.Put(st.server, 1000, "", &post{})
	st.Commit()
	made := 0
	RunStep(st, nil, posts, func(c *Context[int], _ *post, _ int) {
		for range 70 {
			made += int(bit(Spawn(c, posts, post{}) != 0))
		}
		c.Remove(5)
		c.Remove(5)
		if len(*reported) != 1 {
			t.Errorf("after removing an entity twice, the errors are %q", *reported)
		}
		Change(c, posts, 1000, post{})
		c.Remove(1000)
	}, new(post), 0)
	if made != 64 || len(*reported) != 2 ||
		!strings.Contains((*reported)[0], "too many spawns") || !strings.Contains((*reported)[1], "made by Spawn") {
		t.Errorf("made %d, and reported %q", made, *reported)
	}
}

func TestBadSolidOptionsAreNamed(t *testing.T) {
	type place struct{ X, Y float64 }
	for want, value := range map[string]any{
		"On needs solid to be a size above 0": struct {
			place
			On bool `net:"solid=0"`
		}{},
		"needs the fields x and y": struct {
			On bool `net:"solid=1"`
		}{},
		"neither a bool nor an integer": struct {
			place
			On [2]bool `net:"solid=1"`
		}{},
		"only one field": struct {
			place
			A, B bool `net:"solid=1"`
		}{},
		"at the top level": struct {
			place
			Inner struct {
				On bool `net:"solid=1"`
			}
		}{},
	} {
		if _, err := compile(reflect.TypeOf(value)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error that says %q", err, want)
		}
	}
}

func TestNearAndSolidsAgreeWithLookingAtEveryEntity(t *testing.T) {
	st, _ := newPostStage(t)
	r := rand.New(rand.NewPCG(1, 1))
	place := func() float64 { return float64(r.IntN(800)-400) / 8 }
	all := map[ID]post{}
	for tick := range 300 {
		c := st.Context()
		for id := range All(c, posts) {
			if r.IntN(40) == 0 {
				c.Remove(id)
				delete(all, id)
			} else if r.IntN(3) == 0 {
				all[id] = post{place(), place(), uint8(r.IntN(4)), tick}
				Change(c, posts, id, all[id])
			}
		}
		for range 3 {
			fresh := post{place(), place(), uint8(r.IntN(4)), tick}
			all[Spawn(c, posts, fresh)] = fresh
		}
		x, y, reach, groups := place(), place(), float64(r.IntN(30)), uint8(1+r.IntN(2))
		var want, got []ID
		blocking := 0
		for id, p := range all {
			if math.Sqrt((p.X-x)*(p.X-x)+(p.Y-y)*(p.Y-y)) <= reach {
				want = append(want, id)
			}
			blocking += int(bit(p.Groups&groups != 0 && max(math.Abs(p.X-x), math.Abs(p.Y-y)) < reach+1))
		}
		slices.Sort(want)
		for id, p := range Near(c, posts, x, y, reach) {
			if p == all[id] {
				got = append(got, id)
			}
		}
		solids := c.Solids(x-reach, y-reach, x+reach, y+reach, uint32(groups))
		if !slices.Equal(got, want) || len(solids) != blocking {
			t.Fatalf("tick %d: near %v, want %v; %d solids, want %d", tick, got, want, len(solids), blocking)
		}
		st.Commit()
	}
	if oldest := st.nearby.past[0].until; st.server.tick-oldest > 60 || len(st.server.Replicas()) != len(all) {
		t.Errorf("the past goes back to tick %d, and %d of %d entities are put", oldest, len(st.server.Replicas()), len(all))
	}
	if found := st.Context().Solids(math.NaN(), math.Inf(-1), 3, math.Inf(1), 0); len(found) > 0 {
		t.Errorf("an area that is not a number holds %v", found)
	}
}

func TestAHandMadeContextDoesNothing(t *testing.T) {
	c := &Context[int]{}
	c.Remove(1)
	Change(c, posts, 1, post{})
	Emit(c, NewEvent[struct{}]("e"), struct{}{})
	for range All(c, posts) {
		t.Error("it found an entity")
	}
	if Spawn(c, posts, post{}) != 0 || c.Self() != 0 || c.Occupied(0, 0, 0) {
		t.Error("it has an entity")
	}
}
