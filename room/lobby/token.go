package lobby

import (
	"encoding/base64"
	"net/http"
	"strings"

	"github.com/gridtick/gridtick/room/internal/lobbymsg"
)

// Token returns the token that a client presented, or "". It is for
// Options.Auth. The SDK clients send it as an offered subprotocol, the one
// header that a browser's WebSocket can set, which keeps it out of URLs and so
// out of access logs. Others may send "Authorization: Bearer TOKEN".
func Token(r *http.Request) string {
	if token, err := base64.RawURLEncoding.DecodeString(offered(r, lobbymsg.TokenPrefix)); err == nil && len(token) > 0 {
		return string(token)
	}
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(token)
	}
	return ""
}

// offered returns the rest of the first offered subprotocol with that prefix.
func offered(r *http.Request, prefix string) string {
	for _, protocol := range offeredProtocols(r) {
		if rest, ok := strings.CutPrefix(protocol, prefix); ok {
			return rest
		}
	}
	return ""
}

func offeredProtocols(r *http.Request) []string {
	return headerItems(r, "Sec-WebSocket-Protocol")
}

// headerItems splits a header that may be repeated, as the upgrade does: at commas alone.
func headerItems(r *http.Request, name string) []string {
	var items []string
	for _, line := range r.Header.Values(name) {
		for item := range strings.SplitSeq(line, ",") {
			items = append(items, strings.TrimSpace(item))
		}
	}
	return items
}
