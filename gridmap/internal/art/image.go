package art

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	_ "image/gif"  // for image.Decode
	_ "image/jpeg" // for image.Decode
	"image/png"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/gridtick/gridtick/gridmap/internal/source"
)

// maxImageSide is the largest texture of most graphics cards.
const maxImageSide = 16384

// decodable lists the kinds of file that are sent, and says of each whether Go can look into it.
// Nothing else is, so a map cannot publish a server's other files by calling them images.
var decodable = map[string]bool{
	".png": true, ".jpg": true, ".jpeg": true, ".gif": true,
	".svg": false, ".webp": false, ".bmp": false, ".avif": false,
}

// An ImageRef is an image as a map's file names it.
type ImageRef struct {
	From          string // the file that has the reference
	Path          string
	Width, Height int    // 0 if the file does not say
	Transparent   string // a colour such as "#ff00ff" that stands for nothing, or ""
}

type imageKey struct{ name, transparent string }

// Picture adds an image to the files. If it cannot, it warns and returns the zero Picture.
func (b *Builder) Picture(ref ImageRef) Picture {
	if ref.Path == "" {
		return Picture{}
	}
	picture, err := b.load(ref)
	if err != nil {
		b.Warn("art is missing: image %v", err)
		return Picture{}
	}
	if ref.Width == 0 || ref.Height == 0 {
		return picture
	}
	if picture.Width != 0 && (picture.Width != ref.Width || picture.Height != ref.Height) {
		b.Warn("image %q is %dx%d, but %s says %dx%d; save that again in its editor",
			ref.Path, picture.Width, picture.Height, ref.From, ref.Width, ref.Height)
	}
	// The tiles were numbered by the declared size.
	picture.Width, picture.Height = ref.Width, ref.Height
	return picture
}

func (b *Builder) load(ref ImageRef) (Picture, error) {
	name, err := source.Resolve(b.fsys, ref.From, ref.Path)
	if err != nil {
		return Picture{}, err
	}
	key := imageKey{name, ref.Transparent}
	if picture, ok := b.loaded[key]; ok {
		return picture, nil
	}
	picture, err := b.read(name, ref.Transparent)
	if err != nil {
		return Picture{}, fmt.Errorf("%q: %w", name, err)
	}
	b.loaded[key] = picture
	return picture, nil
}

func (b *Builder) read(name, transparent string) (Picture, error) {
	extension := strings.ToLower(path.Ext(name))
	canDecode, isImage := decodable[extension]
	if !isImage {
		return Picture{}, errors.New("browsers cannot show this kind of file; export it as PNG")
	}
	content, err := source.ReadBytes(b.fsys, name)
	if err != nil {
		return Picture{}, err
	}
	if !canDecode {
		if transparent != "" {
			b.Warn("image %q keeps its transparent colour; export it as PNG", name)
		}
		return Picture{Image: b.addFile(Stem(name), extension, content)}, nil
	}
	size, _, err := image.DecodeConfig(bytes.NewReader(content))
	if err != nil {
		return Picture{}, fmt.Errorf("it is damaged (%w)", err)
	}
	if max(size.Width, size.Height) > maxImageSide {
		return Picture{}, fmt.Errorf("it is larger than the limit of %d pixels on a side", maxImageSide)
	}
	if transparent != "" {
		extension = ".png"
		content, err = withoutColour(content, transparent)
		if err != nil {
			return Picture{}, err
		}
	}
	return Picture{b.addFile(Stem(name), extension, content), size.Width, size.Height}, nil
}

var needsEscaping = regexp.MustCompile(`[^\w-]+`)

// addFile names a file by its content. So maps can share one folder, and an image that they share is fetched once.
func (b *Builder) addFile(stem, extension string, content []byte) string {
	sum := sha256.Sum256(content)
	name := fmt.Sprintf("%s-%x%s", needsEscaping.ReplaceAllString(stem, "_"), sum[:6], extension)
	b.files[name] = content
	return name
}

// withoutColour returns an image as a PNG in which one colour is transparent, which browsers cannot do themselves.
func withoutColour(content []byte, hex string) ([]byte, error) {
	rgb, err := strconv.ParseUint(strings.TrimPrefix(hex, "#"), 16, 32)
	if err != nil {
		return nil, fmt.Errorf("its transparent colour %q is not like #ff00ff", source.Excerpt(hex))
	}
	original, _, err := image.Decode(bytes.NewReader(content))
	if err != nil {
		return nil, fmt.Errorf("it is damaged (%w)", err)
	}
	unwanted := color.NRGBA{R: uint8(rgb >> 16), G: uint8(rgb >> 8), B: uint8(rgb), A: 255}
	bounds := original.Bounds()
	cleared := image.NewNRGBA(bounds)
	draw.Draw(cleared, bounds, original, bounds.Min, draw.Src)
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
		for x := bounds.Min.X; x < bounds.Max.X; x++ {
			if cleared.NRGBAAt(x, y) == unwanted {
				cleared.SetNRGBA(x, y, color.NRGBA{})
			}
		}
	}
	var encoded bytes.Buffer
	err = png.Encode(&encoded, cleared)
	return encoded.Bytes(), err
}
