package webtransport

import (
	"time"

	"github.com/quic-go/quic-go"
	"github.com/quic-go/quic-go/http3"
	wt "github.com/quic-go/webtransport-go"
)

// ticketParameter holds the ticket in the URL's query, since a browser can set no header.
const ticketParameter = "ticket"

// quicConfig allows only what one session of datagrams needs: a request, and HTTP/3's own streams.
func quicConfig() *quic.Config {
	const window = 16 << 10
	return &quic.Config{
		EnableDatagrams:                  true,
		EnableStreamResetPartialDelivery: true,
		RequireStreamCreditRelease:       true,
		DisablePathMTUDiscovery:          true, // a lane's datagrams fit the smallest path
		KeepAlivePeriod:                  10 * time.Second,
		MaxIncomingStreams:               1,
		MaxIncomingUniStreams:            8,
		InitialStreamReceiveWindow:       window,
		MaxStreamReceiveWindow:           window,
		InitialConnectionReceiveWindow:   4 * window,
		MaxConnectionReceiveWindow:       4 * window,
	}
}

// session is a lane.Datagrams. It has a QUIC connection to itself.
type session struct {
	*wt.Session
	conn *quic.Conn
}

func (s session) Send(datagram []byte) error { return s.SendDatagram(datagram) }
func (s session) Receive() ([]byte, error)   { return s.ReceiveDatagram(s.Context()) }

// Close ends the whole connection, which is what frees a Send that waits for a dead peer.
func (s session) Close() { hangUp(s.conn) }

func hangUp(conn *quic.Conn) {
	_ = conn.CloseWithError(quic.ApplicationErrorCode(http3.ErrCodeNoError), "") // it never fails
}
