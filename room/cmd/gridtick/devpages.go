package main

import (
	_ "embed"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"sync"
	"time"

	json "github.com/goccy/go-json"
)

const devPath = "/gridtick-dev/"

//go:embed reload.js
var reloadScript string

// pages tells the open pages when to reload, and what problem to show. It serves reload.js, and answers its polls.
type pages struct {
	mu   sync.Mutex
	news news
}

type news struct {
	// Build differs from a page's own when that must reload.
	Build   string `json:"build"`
	Problem string `json:"problem"`
}

func newPages() *pages {
	p := &pages{}
	p.show("", true)
	return p
}

func (p *pages) show(problem string, reload bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.news.Problem = problem
	if reload {
		p.news.Build = strconv.FormatInt(time.Now().UnixNano(), 10)
	}
}

func (p *pages) latest() news {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.news
}

func (p *pages) scriptTag() string {
	return fmt.Sprintf(`<script type="module" src="%sreload.js?build=%s"></script>`, devPath, p.latest().Build)
}

func (p *pages) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	// A write fails only if the page has gone.
	if r.URL.Path == devPath+"reload.js" {
		w.Header().Set("Content-Type", "text/javascript")
		_, _ = io.WriteString(w, reloadScript)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(p.latest())
}
