package lobby

import (
	"encoding/base64"
	"net/http"
	"slices"
	"strings"

	"github.com/gridtick/gridtick/room/internal/lobbymsg"
)

// Token returns the auth token that a client presented, or "". It is for
// Options.Auth. The SDK clients send it as an offered subprotocol, the one
// header that a browser's WebSocket can set, which keeps it out of URLs and so
// out of access logs. Others may send "Authorization: Bearer TOKEN".
//
// A request with two different tokens in one of these ways has none in that way,
// since a proxy in front may have checked either.
func Token(r *http.Request) string {
	token, err := base64.RawURLEncoding.DecodeString(offered(r, lobbymsg.TokenPrefix))
	if err == nil && len(token) > 0 {
		return string(token)
	}
	scheme, bearer, _ := strings.Cut(sole(r.Header.Values("Authorization")), " ")
	if strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(bearer)
	}
	return ""
}

// offered returns the rest of the offered subprotocol with that prefix, if there is just one.
func offered(r *http.Request, prefix string) string {
	var found []string
	for _, protocol := range offeredProtocols(r) {
		if rest, ok := strings.CutPrefix(protocol, prefix); ok {
			found = append(found, rest)
		}
	}
	return sole(found)
}

// sole returns "" unless all the values are the same.
func sole(values []string) string {
	if len(values) == 0 || slices.Min(values) != slices.Max(values) {
		return ""
	}
	return values[0]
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
