package host

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
)

// errIrreplaceable says that no other file can stand in for this one.
var errIrreplaceable = errors.New("the file cannot be replaced")

// write leaves a file with its old content or the new. It renames a whole copy over the file where
// nobody could tell the difference, and otherwise writes in place and takes back a write that fails.
func (j *fileJob) write(data []byte) error {
	// Opening the file is what holds a write to its permissions: a rename asks only the folder.
	old, err := j.open(os.O_WRONLY)
	if errors.Is(err, fs.ErrNotExist) {
		return j.replace(nil, data)
	} else if err != nil {
		return err
	}
	defer old.Close()
	info, err := old.Stat()
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() || isKernelFile(old) {
		defer j.closeOnCancel(old)()
		_, err := old.Write(data)
		return err
	}
	if stream := standardStream(info); stream != nil {
		_, err := stream.Write(data)
		return err
	}
	if !hasOtherNames(info) {
		if err := j.replace(old, data); !errors.Is(err, errIrreplaceable) {
			return err
		}
	}
	return j.overwrite(data)
}

// standardStream finds the stream that is redirected to a file, so that writing to /dev/stdout adds
// to what that file holds.
func standardStream(file fs.FileInfo) *os.File {
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if info, err := stream.Stat(); err == nil && os.SameFile(info, file) {
			return stream
		}
	}
	return nil
}

// target follows symbolic links to the name of the file itself, which need not exist.
func (j *fileJob) target() (string, error) {
	const mostLinks = 40
	path := j.path
	for range mostLinks {
		info, err := j.host.files.Lstat(path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return path, nil
		case err != nil || info.Mode()&fs.ModeSymlink == 0:
			return path, err
		case isDescriptorLink(info):
			return "", errIrreplaceable
		}
		link, err := j.host.files.Readlink(path)
		if err != nil {
			return "", err
		}
		if folder, _ := filepath.Split(path); filepath.IsAbs(link) {
			path = link
		} else {
			path = folder + link
		}
	}
	return "", syscall.ELOOP
}

// replace renames a new file over the old one, if there is one.
func (j *fileJob) replace(old *os.File, data []byte) (err error) {
	target, err := j.target()
	if err != nil {
		return err
	}
	mode := fs.FileMode(0o666)
	if old != nil {
		mode = 0o600
	}
	folder, _ := filepath.Split(target)
	draft := folder + ".flang-" + rand.Text()
	file, err := j.host.files.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if old != nil && isRefusal(err) {
		return errIrreplaceable
	} else if err != nil {
		return err
	}
	defer func() {
		if file.Close(); err != nil {
			j.host.files.Remove(draft)
		}
	}()
	if old != nil {
		if copyAttributes(old, file) != nil {
			return errIrreplaceable
		}
		old.Close() // Windows renames nothing over an open file.
	}
	if err := j.fill(file, data); err != nil {
		return err
	}
	err = j.host.files.Rename(draft, target)
	if old != nil && isRefusal(err) {
		return errIrreplaceable
	}
	return errors.Unwrap(err) // The wrapper names the draft.
}

// isRefusal knows the errors of a folder that is closed to us, and of a file that is mounted by itself.
func isRefusal(err error) bool {
	return errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS) || errors.Is(err, syscall.EBUSY)
}

// fill succeeds if the data is on the disk and still wanted.
func (j *fileJob) fill(file *os.File, data []byte) error {
	for piece := range slices.Chunk(data, 1<<20) {
		if err := j.ctx.Err(); err != nil {
			return err
		}
		if _, err := file.Write(piece); err != nil {
			return err
		}
	}
	return errors.Join(file.Sync(), file.Close(), j.ctx.Err())
}

// overwrite grows the file before it changes an old byte, since growing is what usually fails.
func (j *fileJob) overwrite(data []byte) error {
	j.host.overwriting.Lock()
	defer j.host.overwriting.Unlock()
	file, err := j.host.files.OpenFile(j.path, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	old := make([]byte, min(info.Size(), int64(len(data))))
	if _, err := io.ReadFull(file, old); err != nil {
		return err
	} else if err := j.ctx.Err(); err != nil {
		return err
	}
	changed := 0
	if _, err = file.Write(data[len(old):]); err == nil {
		changed, err = writeAtStart(file, data[:len(old)])
	}
	if err == nil {
		if err = file.Sync(); err == nil {
			err = file.Truncate(int64(len(data)))
		}
	}
	if err != nil {
		_, undoing := writeAtStart(file, old[:changed])
		if undoing = errors.Join(undoing, file.Truncate(info.Size())); undoing != nil {
			return fmt.Errorf("%v, and the old content could not be put back: %v", err, undoing)
		}
	}
	return err
}

// writeAtStart counts the bytes of a write that fails halfway, as WriteAt does not.
func writeAtStart(file *os.File, data []byte) (int, error) {
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return 0, err
	}
	return file.Write(data)
}
