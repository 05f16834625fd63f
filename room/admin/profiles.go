package admin

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"runtime"
	"runtime/pprof"
	"runtime/trace"
	"strconv"
	"time"
)

// These handlers answer `go tool pprof` as net/http/pprof does. That package is
// not imported, because it also publishes itself on http.DefaultServeMux, which
// many games serve to their players.

const maxProfileSeconds = 600

func serveProfileIndex(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	fmt.Fprintln(w, "profile?seconds=30\ntrace?seconds=1")
	for _, profile := range pprof.Profiles() {
		fmt.Fprintf(w, "%s (%d)\n", profile.Name(), profile.Count())
	}
}

func serveProfile(w http.ResponseWriter, r *http.Request) {
	switch name := r.PathValue("name"); {
	case name == "profile":
		serveRecording(w, r, "30", pprof.StartCPUProfile, pprof.StopCPUProfile)
	case name == "trace":
		serveRecording(w, r, "1", trace.Start, trace.Stop)
	case pprof.Lookup(name) == nil:
		http.NotFound(w, r)
	default:
		if r.FormValue("gc") == "1" {
			runtime.GC()
		}
		debug, _ := strconv.Atoi(r.FormValue("debug"))
		_ = pprof.Lookup(name).WriteTo(w, debug) // it fails only if the reader has gone
	}
}

func serveRecording(w http.ResponseWriter, r *http.Request, usual string, start func(io.Writer) error, stop func()) {
	seconds, err := strconv.Atoi(cmp.Or(r.FormValue("seconds"), usual))
	if err != nil || seconds < 1 || seconds > maxProfileSeconds {
		http.Error(w, fmt.Sprintf("seconds is a whole number from 1 to %d", maxProfileSeconds), http.StatusBadRequest)
		return
	}
	w.Header().Set("Content-Type", "application/octet-stream")
	err = start(w)
	if err != nil {
		http.Error(w, err.Error(), http.StatusConflict)
		return
	}
	defer stop()
	select {
	case <-time.After(time.Duration(seconds) * time.Second):
	case <-r.Context().Done():
	}
}
