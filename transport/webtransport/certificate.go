package webtransport

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"sync"
	"time"
)

// A browser takes a certificate by its hash only if it is ECDSA and lasts at most two weeks. Each of ours waits for one
// turn, serves for the next, and has days to spare at both ends for clocks that are wrong.
const (
	day         = 24 * time.Hour
	turn        = 3 * day
	validBefore = 2 * day
	validAfter  = 2*turn + 2*day
)

// certificates makes a server's own, and replaces them in time. An offer names the current one and the next, so that it
// is good across a replacement. Lanes that are open are not affected: only a handshake looks at the certificate.
type certificates struct {
	mu            sync.Mutex
	current, next certificate
}

type certificate struct {
	*tls.Certificate
	hash   []byte
	madeAt time.Time
}

func (c *certificates) get(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	current, _ := c.fresh()
	return current.Certificate, nil
}

func (c *certificates) hashes() [][]byte {
	current, next := c.fresh()
	return [][]byte{current.hash, next.hash}
}

func (c *certificates) fresh() (current, next certificate) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for time.Since(c.next.madeAt) > turn || time.Since(c.current.madeAt) > 2*turn {
		c.current = c.next
		c.next = newCertificate()
	}
	return c.current, c.next
}

// newCertificate takes well under a millisecond. Its inputs are fixed, so it fails only if the program is broken.
func newCertificate() certificate {
	now := time.Now().Round(0) // by the wall clock, which goes on while a machine sleeps
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		panic(err)
	}
	template := &x509.Certificate{
		DNSNames:  []string{"gridtick.invalid"},
		NotBefore: now.Add(-validBefore),
		NotAfter:  now.Add(validAfter),
	}
	template.Subject.CommonName = "gridtick"
	encoded, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		panic(err)
	}
	hash := sha256.Sum256(encoded)
	return certificate{&tls.Certificate{Certificate: [][]byte{encoded}, PrivateKey: key}, hash[:], now}
}
