package webtransport

import (
	"bytes"
	"context"
	"crypto/sha256"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"

	"github.com/quic-go/quic-go"
	wt "github.com/quic-go/webtransport-go"

	"github.com/gridtick/gridtick/transport/lane"
)

// Dial is a [lane.Dialer], for client.Options.Lane. It trusts the certificates that the offer names, or if there are
// none, the system's authorities.
func Dial(ctx context.Context, offer lane.Offer) (lane.Datagrams, error) {
	return dialWith(&tls.Config{})(ctx, offer)
}

// dialWith is [Dial] with a TLS configuration, such as one that trusts a private authority.
func dialWith(config *tls.Config) lane.Dialer {
	return func(ctx context.Context, offer lane.Offer) (lane.Datagrams, error) {
		target, err := withTicket(offer)
		if err != nil {
			return nil, err
		}
		var opened session
		dialer := &wt.Transport{TLSClientConfig: trusting(config, offer.Hashes), QUICConfig: quicConfig()}
		dialer.DialAddr = func(ctx context.Context, address string, t *tls.Config, q *quic.Config) (*quic.Conn, error) {
			conn, err := quic.DialAddr(ctx, address, t, q)
			opened.conn = conn
			return conn, err
		}
		defer dialer.Close()
		_, opened.Session, err = dialer.Dial(ctx, target, nil)
		if err != nil {
			return nil, fmt.Errorf("webtransport: %w", err)
		}
		return opened, nil
	}
}

func withTicket(offer lane.Offer) (string, error) {
	target, err := url.Parse(offer.URL)
	if err != nil {
		return "", fmt.Errorf("webtransport: %w", err)
	}
	if target.Port() == "" {
		target.Host = net.JoinHostPort(target.Hostname(), "443")
	}
	query := target.Query()
	query.Set(ticketParameter, offer.Ticket)
	target.RawQuery = query.Encode()
	return target.String(), nil
}

// trusting returns a configuration that takes only a certificate with one of the hashes, if there are any.
func trusting(config *tls.Config, hashes [][]byte) *tls.Config {
	if len(hashes) == 0 {
		return config
	}
	return &tls.Config{
		InsecureSkipVerify: true, // the hash takes the place of an authority
		VerifyConnection: func(state tls.ConnectionState) error {
			shown := sha256.Sum256(state.PeerCertificates[0].Raw)
			if !slices.ContainsFunc(hashes, func(hash []byte) bool { return bytes.Equal(hash, shown[:]) }) {
				return errors.New("the server's certificate is not one that its offer named")
			}
			return nil
		},
	}
}
