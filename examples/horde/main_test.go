//go:build !embedstep

package main

import (
	"strings"
	"testing"
)

func TestAMistakeAtStartIsExplained(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	for want, err := range map[string]error{
		`unexpected "8080"`:      run(settings{}, []string{"8080"}),
		"-udp: ":                 run(settings{udp: "no port"}, nil),
		"needs the Go toolchain": run(settings{addr: "127.0.0.1:0"}, nil),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
