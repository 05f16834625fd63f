package tiled

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/zstd"

	"github.com/gridtick/gridtick/gridmap/internal/source"
)

// gidMask clears the three flip flags and the flag for hexagonal rotation.
const gidMask = hexRotation - 1

const hexRotation = 1 << 28

// cellReader streams a chunk's cells through one small buffer, so no layer is
// ever held unpacked and data that unpacks to too much is cut off at once.
type cellReader struct {
	largest int // cells in the largest chunk
	buffer  [16 << 10]byte
	gzip    gzip.Reader
	zlib    io.ReadCloser
	zstd    *zstd.Decoder
}

func (r *cellReader) close() {
	if r.zstd != nil {
		r.zstd.Close()
	}
}

// each visits the chunk's cells that are not zero, with their flags still set.
func (r *cellReader) each(c *chunk, encoding, compression string, visit func(x, y int, gid uint32)) error {
	encoding = keyword(encoding)
	switch {
	case c.Data.list || encoding == "csv":
		return source.EachValue(c.Data.text, c.width, c.height, visit)
	case len(bytes.TrimSpace(c.Data.text)) == 0:
		return source.CheckCount(0, c.width, c.height)
	case encoding != "base64":
		return fmt.Errorf("unknown encoding %q; choose CSV or Base64 as the tile layer format in Tiled", source.Excerpt(encoding))
	}
	packed := base64.NewDecoder(base64.StdEncoding, bytes.NewReader(c.Data.withoutSpace()))
	stream, err := r.unpack(packed, keyword(compression))
	if err != nil {
		return err
	}
	return r.eachBinary(stream, c.width, c.height, visit)
}

func (r *cellReader) unpack(packed io.Reader, compression string) (stream io.Reader, err error) {
	switch compression {
	case "":
		return packed, nil
	case "gzip":
		stream = &r.gzip
		err = r.gzip.Reset(packed)
	case "zlib":
		if reusable, ok := r.zlib.(zlib.Resetter); ok {
			err = reusable.Reset(packed, nil)
		} else {
			r.zlib, err = zlib.NewReader(packed)
		}
		stream = r.zlib
	case "zstd":
		if r.zstd == nil {
			// A frame names the memory it wants. Streaming encoders ask for up to 8 MiB whatever the size.
			window := uint64(max(8<<20, 8*r.largest))
			r.zstd, err = zstd.NewReader(packed, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(window), zstd.WithDecoderMaxMemory(window))
		} else {
			err = r.zstd.Reset(packed)
		}
		stream = r.zstd
	default:
		return nil, fmt.Errorf("unknown compression %q; choose zlib, gzip or Zstandard as the tile layer format in Tiled", source.Excerpt(compression))
	}
	if err != nil {
		return nil, damaged(err)
	}
	return stream, nil
}

func (r *cellReader) eachBinary(stream io.Reader, width, height int, visit func(x, y int, gid uint32)) error {
	var x, y int
	total := width * height
	for done := 0; done < total; {
		block := r.buffer[:min(len(r.buffer), 4*(total-done))]
		n, err := io.ReadFull(stream, block)
		done += n / 4
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return source.CheckCount(done, width, height)
		}
		if err != nil {
			return damaged(err)
		}
		for ; len(block) > 0; block = block[4:] {
			if gid := binary.LittleEndian.Uint32(block); gid != 0 {
				visit(x, y, gid)
			}
			x++
			if x == width {
				x = 0
				y++
			}
		}
	}
	// Reading on to the end also verifies the checksum.
	_, err := io.ReadFull(stream, r.buffer[:1])
	switch {
	case err == nil:
		return fmt.Errorf("its data unpacks to more than the limit of %d cells set by its size of %dx%d; save the map again in Tiled", total, width, height)
	case !errors.Is(err, io.EOF):
		return damaged(err)
	}
	return nil
}

func damaged(err error) error {
	if errors.Is(err, zstd.ErrWindowSizeExceeded) || errors.Is(err, zstd.ErrDecoderSizeExceeded) {
		return errors.New("its data needs more memory to unpack than the limit for a layer of its size; save the map again in Tiled")
	}
	return fmt.Errorf("its data is damaged (%w); save the map again in Tiled", err)
}
