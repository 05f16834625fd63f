package client

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	json "github.com/goccy/go-json"

	"github.com/gridtick/gridtick/transport"
)

const maxGuestAnswer = 16 << 10

// GuestToken gets a guest's token, for [Options.Token], from an address such as "http://localhost:8080/guest".
// The answer is the first of the known tokens that is still good, or else a new one: keep it to be the same guest
// next time. If this address has had too many, the error wraps [transport.RateLimited].
func GuestToken(ctx context.Context, address string, known ...string) (string, error) {
	form := url.Values{"token": known}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, strings.NewReader(form.Encode()))
	if err != nil {
		return "", fmt.Errorf("client: guest token: %w", err)
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	request.Close = true // a client asks once, and a thousand bots should not leave idle sockets
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", fmt.Errorf("client: guest token: %w", err)
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusTooManyRequests {
		return "", fmt.Errorf("client: guest token: %w", transport.RateLimited)
	}
	var answer struct{ Token string }
	err = json.NewDecoder(io.LimitReader(response.Body, maxGuestAnswer)).Decode(&answer)
	if response.StatusCode != http.StatusOK || err != nil || answer.Token == "" {
		return "", fmt.Errorf("client: %s gave no guest token: %s", address, response.Status)
	}
	return answer.Token, nil
}
