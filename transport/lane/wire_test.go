package lane

import (
	"bytes"
	"encoding/hex"
	"flag"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	json "github.com/goccy/go-json"

	"github.com/gridtick/gridtick/transport"
)

var update = flag.Bool("update", false, "write the test vectors that the browser library is checked against")

const vectorsFile = "../../room/webclient/test/vectors/lane.json"

var samples = []datagram{
	{serial: 1},
	{serial: 2, heard: 1, had: 127, first: 128, messages: []transport.Message{{Data: []byte{17, 3}}, {Data: []byte{}}}},
	{serial: 300, heard: 1 << 32, had: 1<<49 - 1, first: 1 << 21, messages: []transport.Message{
		{Text: true, Data: []byte("\ufeff{\"type\":\"é☃\"}")}, {Data: bytes.Repeat([]byte{2}, 64)},
	}},
}

var malformed = []string{"", "1101000000", "24010000", "24010000000801", "240100000003ff", "24010000000221", "24ffffffffffffff01000000"}

func TestTheVectorsAreCurrent(t *testing.T) {
	var datagrams []map[string]any
	for _, d := range samples {
		messages := []map[string]string{}
		for _, m := range d.messages {
			if m.Text {
				messages = append(messages, map[string]string{"text": string(m.Data)})
			} else {
				messages = append(messages, map[string]string{"hex": hex.EncodeToString(m.Data)})
			}
		}
		datagrams = append(datagrams, map[string]any{
			"serial": d.serial, "heard": d.heard, "had": d.had, "first": d.first, "messages": messages,
			"hex": hex.EncodeToString(d.encode()),
		})
	}
	for _, text := range malformed {
		data, _ := hex.DecodeString(text)
		if _, ok := decodeDatagram(data); ok {
			t.Errorf("%s was taken", text)
		}
	}
	offer := Offer{Port: 4433, Ticket: "TICKET", Hashes: [][]byte{bytes.Repeat([]byte{0xfb}, 32)}}
	got, _ := json.MarshalIndent(map[string]any{
		"datagrams": datagrams,
		"malformed": malformed,
		"skip":      map[string]any{"next": 70000, "hex": hex.EncodeToString(encodeSkip(70000).Data)},
		"offer":     map[string]any{"value": offer, "hex": hex.EncodeToString(encodeOffer(offer))},
	}, "", "  ")
	got = append(got, '\n')
	if *update {
		_ = os.WriteFile(vectorsFile, got, 0o666)
	}
	stored, err := os.ReadFile(vectorsFile)
	if err != nil || strings.ReplaceAll(string(stored), "\r", "") != string(got) {
		t.Errorf("%s is out of date (%v): run this test with -update", vectorsFile, err)
	}
}

func TestWhatWaitsAndWhatIsEarlyAreBounded(t *testing.T) {
	far, _ := transport.Pipe(nil)
	out := outbox{socket: far}
	var in inbox
	for i := range uint64(5000) {
		m := transport.Message{Data: make([]byte, 100)}
		out.add(m)
		out.pack(time.Now(), 1)
		in.keep(datagram{first: i + 1, messages: []transport.Message{m}})
		if len(out.waiting)*100 > maxWaitingBytes+maxDatagram || len(in.early) > maxEarly {
			t.Fatalf("%d messages wait, and %d are early", len(out.waiting), len(in.early))
		}
	}
}

func FuzzDatagram(f *testing.F) {
	for _, d := range samples {
		f.Add(d.encode())
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		d, ok := decodeDatagram(data)
		if !ok {
			return
		}
		if again, _ := decodeDatagram(d.encode()); !reflect.DeepEqual(d, again) {
			t.Errorf("%+v came back as %+v", d, again)
		}
		var h health
		h.note(d)
		if loss := h.loss(); loss < 0 || loss > 1 {
			t.Errorf("the loss is %v", loss)
		}
	})
}

// FuzzConn gives both ends a message on the socket, and then a datagram.
func FuzzConn(f *testing.F) {
	f.Add([]byte{askMessage}, samples[0].encode())
	f.Add(encodeSkip(1).Data, samples[1].encode())
	f.Add(encodeOffer(Offer{Port: 1}), []byte{datagramMessage, 1, 0, 1, 0, 2, 17})
	f.Fuzz(func(t *testing.T, onSocket, onLane []byte) {
		lanes, dial := InMemory(&Options{Always: true})
		far, near := transport.Pipe(nil)
		for _, c := range []*Conn{lanes.Wrap(far, transport.Limits{}), Follow(near, "", dial)} {
			c.Allow()
			_ = c.Send(transport.Message{Data: []byte{1}})
			c.wantsMore = true
			c.receive = func(m transport.Message) bool {
				if isOwn(m) {
					t.Errorf("the owner got %v", m.Data)
				}
				return true
			}
			c.receiveFromSocket(transport.Message{Data: onSocket})
			if c.path != nil {
				c.receiveDatagram(onLane)
			}
			_, _ = c.Poll(c.receive), c.Flush()
			c.Close("")
		}
	})
}
