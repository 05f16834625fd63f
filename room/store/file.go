package store

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
)

// replaceFile writes the value to spare, and then puts that in path's place in one step. So a crash or a power cut
// at any moment leaves the old value or the new one.
func replaceFile(path, spare string, value []byte) error {
	err := overwrite(spare, value)
	if err == nil {
		err = swapIn(spare, path)
	}
	if err == nil {
		err = syncDir(filepath.Dir(path))
	}
	if err != nil {
		_ = os.Remove(spare) // on the disk it may still be the value, and must not be written over
	}
	return err
}

// overwrite cuts the file only after writing, so that it keeps the disk blocks that it has.
func overwrite(path string, value []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(value)
	return errors.Join(err, file.Truncate(int64(len(value))), file.Sync(), file.Close())
}

func makeDir(dir string) error {
	if info, err := os.Stat(dir); err == nil && info.IsDir() {
		return nil
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return syncDir(filepath.Dir(dir))
}

// syncDir makes the names in a folder durable. Windows has no call for that.
func syncDir(dir string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	folder, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}
