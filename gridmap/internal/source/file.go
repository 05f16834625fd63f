// Package source reads map files as people save them: in any common text
// encoding, with Windows paths, and with numbers spelled in several ways.
package source

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// MaxBytes is the size of the largest file that is read.
const MaxBytes = 256 << 20

// Disk is the operating system's file system. Unlike [os.DirFS] it takes any
// path, so references may climb out of a map's folder and errors show the path
// as it was typed.
type Disk struct{}

// Open implements [fs.FS].
func (Disk) Open(name string) (fs.File, error) { return os.Open(filepath.FromSlash(name)) }

// Stat implements [fs.StatFS], which does not block on a pipe as Open does.
func (Disk) Stat(name string) (fs.FileInfo, error) { return os.Stat(filepath.FromSlash(name)) }

type preloaded struct {
	fs.FS
	name string
	text []byte
}

func (p preloaded) Stat(name string) (fs.FileInfo, error) { return fs.Stat(p.FS, name) }

// Preload returns fsys with the text of one file already read, so that a file
// is read once though both the format's detector and its importer ask for it.
func Preload(fsys fs.FS, name string, text []byte) fs.FS { return preloaded{fsys, name, text} }

// Read returns a file as UTF-8 with no byte order mark and "\n" line ends.
// Its errors start with the name.
func Read(fsys fs.FS, name string) ([]byte, error) {
	if p, ok := fsys.(preloaded); ok && p.name == name {
		return p.text, nil
	}
	raw, err := ReadBytes(fsys, name)
	if err != nil {
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err
		}
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	text, err := plainText(raw)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, fmt.Errorf("%s: the file is empty", name)
	}
	return text, nil
}

var errTooLarge = fmt.Errorf("the file is larger than the limit of %d MiB", MaxBytes>>20)

// ReadBytes returns a file as it is, unless it is larger than [MaxBytes].
func ReadBytes(fsys fs.FS, name string) ([]byte, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, errors.New("this is a folder; name a file in it")
	case info.Size() > MaxBytes:
		return nil, errTooLarge
	}
	content := bytes.NewBuffer(make([]byte, 0, max(info.Size(), 0)+bytes.MinRead))
	if _, err := content.ReadFrom(io.LimitReader(file, MaxBytes+1)); err != nil {
		return nil, err
	}
	if content.Len() > MaxBytes {
		return nil, errTooLarge
	}
	return content.Bytes(), nil
}

// Resolve returns the name of the file that ref, written in the file from,
// refers to. Editors on Windows write backslashes, and letter case there does
// not matter, so neither matters here.
func Resolve(fsys fs.FS, from, ref string) (string, error) {
	const limit = 1024 // matching letter case looks at every folder on the way
	if len(ref) > limit {
		return "", fmt.Errorf("%q is longer than the limit of %d bytes", Excerpt(ref), limit)
	}
	name := strings.ReplaceAll(ref, `\`, "/")
	if !path.IsAbs(name) && !filepath.IsAbs(name) {
		name = path.Join(path.Dir(from), name)
	}
	name = matchCase(fsys, name)
	info, err := fs.Stat(fsys, name)
	switch {
	case err == nil && info.Mode().IsRegular():
		return name, nil
	case err == nil:
		return "", fmt.Errorf("%q is not a regular file", name)
	case !fs.ValidPath(name) && !onDisk(fsys):
		return "", fmt.Errorf("%q is outside the file system that was given (use one that holds both files): %w", name, fs.ErrNotExist)
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return "", fmt.Errorf("%q: %w", name, err)
}

func onDisk(fsys fs.FS) bool {
	if p, ok := fsys.(preloaded); ok {
		fsys = p.FS
	}
	_, ok := fsys.(Disk)
	return ok
}

// matchCase returns the spelling of name that exists, or else name.
func matchCase(fsys fs.FS, name string) string {
	if _, err := fs.Stat(fsys, name); !errors.Is(err, fs.ErrNotExist) || path.Dir(name) == name {
		return name
	}
	folder := matchCase(fsys, path.Dir(name))
	entries, _ := fs.ReadDir(fsys, folder) // an unreadable folder has no match
	base := path.Base(name)
	for _, entry := range entries {
		if entry.Name() == base {
			return path.Join(folder, base)
		}
		if strings.EqualFold(entry.Name(), base) {
			name = path.Join(folder, entry.Name())
		}
	}
	return name
}
