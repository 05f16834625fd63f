package admin

import (
	"log/slog"
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/gridtick/gridtick/room"
)

func metricsHandler(rooms *room.Manager) http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(prometheus.CollectorFunc(func(out chan<- prometheus.Metric) { collect(rooms.Stats(), out) }))
	// The default registry has the Go runtime's metrics, the process's, and the game's own.
	return promhttp.HandlerFor(prometheus.Gatherers{registry, prometheus.DefaultGatherer}, promhttp.HandlerOpts{
		ErrorHandling: promhttp.ContinueOnError, // one bad metric must not hide the rest
		ErrorLog:      slog.NewLogLogger(rooms.Logger().Handler(), slog.LevelError),
	})
}

func describe(name, help string, labels ...string) *prometheus.Desc {
	return prometheus.NewDesc("gridtick_"+name, help, labels, nil)
}

// No label names a room or a player, and package room bounds the reasons.
var (
	roomsOpen     = describe("rooms", "Open rooms.", "phase")
	deserted      = describe("deserted_rooms", "Rooms whose seats are held with no player connected.")
	hung          = describe("hung_rooms", "Rooms whose game code does not return.")
	overloaded    = describe("overloaded", "1 while new rooms and games are refused because ticks run late.")
	players       = describe("players", "Seats taken, by connected or dropped players.")
	spectators    = describe("spectators", "Spectators in rooms.")
	connections   = describe("connections", "Open connections, in a room or not.")
	lanes         = describe("lanes", "Connections in rooms that use a datagram lane.")
	tickSeconds   = describe("tick_duration_seconds", "Time of one room's tick, from reading to flushing.")
	overruns      = describe("tick_overruns_total", "Ticks that ended after the next was due, or were skipped.")
	payloadBytes  = describe("payload_bytes_total", "Message payload received and sent.", "direction")
	droppedInputs = describe("dropped_inputs_total", "Inputs dropped because they came faster than real time.")
	disconnects   = describe("disconnects_total", "Connections that have ended.", "reason")

	checkpoints        = describe("checkpoints_total", "Checkpoints written to the store.")
	checkpointFailures = describe("checkpoint_failures_total", "Attempts that the store or a game's Save failed.")
	slowCheckpoints    = describe("slow_checkpoints_total", "Writes to the store that took over a second.")
	setAside           = describe("checkpoints_set_aside_total", "Checkpoints that could not be restored.")
)

func collect(s room.Stats, out chan<- prometheus.Metric) {
	gauge := func(d *prometheus.Desc, value int, labels ...string) {
		out <- prometheus.MustNewConstMetric(d, prometheus.GaugeValue, float64(value), labels...)
	}
	counter := func(d *prometheus.Desc, value uint64, labels ...string) {
		out <- prometheus.MustNewConstMetric(d, prometheus.CounterValue, float64(value), labels...)
	}
	gauge(roomsOpen, s.Rooms-s.Playing, "waiting")
	gauge(roomsOpen, s.Playing, "playing")
	gauge(deserted, s.Deserted)
	gauge(hung, s.Hung)
	if s.Overloaded {
		gauge(overloaded, 1)
	} else {
		gauge(overloaded, 0)
	}
	gauge(players, s.Players)
	gauge(spectators, s.Spectators)
	gauge(connections, s.Connections)
	gauge(lanes, s.Lanes)
	counter(overruns, s.Overruns)
	counter(payloadBytes, s.BytesIn, "in")
	counter(payloadBytes, s.BytesOut, "out")
	counter(droppedInputs, s.DroppedInputs)
	counter(checkpoints, s.Checkpoints)
	counter(checkpointFailures, s.CheckpointFailures)
	counter(slowCheckpoints, s.SlowCheckpoints)
	counter(setAside, s.CheckpointsSetAside)
	for why, count := range s.Disconnects {
		counter(disconnects, count, string(why))
	}
	buckets := map[float64]uint64{}
	for bound, count := range s.TicksWithin {
		buckets[bound.Seconds()] = count
	}
	out <- prometheus.MustNewConstHistogram(tickSeconds, s.Ticks, s.TickTime.Seconds(), buckets)
}
