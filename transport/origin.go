package transport

import (
	"cmp"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// A browser leaves its scheme's own port out of an origin, and out of Host.
var defaultPorts = map[string]string{"http": "80", "https": "443", "ws": "80", "wss": "443"}

// hostlessOrigins are what a browser sends for a sandboxed frame or a local file.
var hostlessOrigins = []string{"null", "file://"}

// originPolicy says which pages may connect.
type originPolicy struct {
	hostless []string
	// patterns match "scheme/host/port" in lower case, so that no * reaches from one part into another.
	patterns []*regexp.Regexp
}

func newOriginPolicy(patterns []string, logger *slog.Logger) originPolicy {
	var policy originPolicy
	for _, pattern := range slices.Concat([]string{"localhost", "127.0.0.1", "[::1]"}, patterns) {
		pattern = strings.ToLower(strings.TrimSpace(pattern))
		if slices.Contains(hostlessOrigins, pattern) {
			policy.hostless = append(policy.hostless, pattern)
			continue
		}
		compiled, fault := compileOrigin(pattern)
		if compiled == nil {
			logger.Warn("origin pattern ignored: "+fault, "pattern", pattern)
			continue
		}
		policy.patterns = append(policy.patterns, compiled)
	}
	return policy
}

// compileOrigin returns nil and the fault for a pattern that would match every page, or none.
func compileOrigin(pattern string) (compiled *regexp.Regexp, fault string) {
	scheme, address, found := strings.Cut(pattern, "://")
	if !found {
		scheme = "*"
		address = pattern
	}
	address = strings.TrimSuffix(address, "/")
	switch {
	case strings.Trim(address, "*:.") == "" && address != ".": // Electron apps use app://.
		return nil, "it names no host"
	case strings.ContainsAny(address, "/@"):
		return nil, "an origin has no path or user"
	case strings.ContainsFunc(pattern, func(c rune) bool { return c > unicode.MaxASCII }):
		return nil, "browsers send such a name in its xn-- form"
	}
	host, port := splitAddress(address)
	quoted := regexp.QuoteMeta(scheme + "/" + host + "/" + cmp.Or(port, "*"))
	return regexp.MustCompile("^" + strings.ReplaceAll(quoted, `\*`, `[^/]*`) + "$"), ""
}

func (p originPolicy) allows(r *http.Request) bool {
	origins := r.Header.Values("Origin")
	switch {
	case len(origins) > 1:
		return false // no browser does this, and a proxy or an auth hook might read the other one
	case len(origins) == 0 || origins[0] == "":
		return true
	case slices.Contains(p.hostless, origins[0]):
		return true
	}
	page, err := url.Parse(origins[0])
	if err != nil || page.Host == "" || page.User != nil {
		return false
	}
	usualPort := defaultPorts[page.Scheme]
	host, port := splitAddress(page.Host)
	port = cmp.Or(port, usualPort)
	ownHost, ownPort := splitAddress(r.Host)
	if host == ownHost && port == cmp.Or(ownPort, usualPort) {
		return true
	}
	origin := page.Scheme + "/" + host + "/" + port
	return slices.ContainsFunc(p.patterns, func(pattern *regexp.Regexp) bool { return pattern.MatchString(origin) })
}

// splitAddress reads the host, and the port if there is one, of a pattern, an origin or a Host header.
func splitAddress(address string) (host, port string) {
	address = strings.ToLower(address)
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return strings.Trim(address, "[]"), ""
	}
	return host, port
}
