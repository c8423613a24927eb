package host

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"unicode/utf8"

	"flang/runtime/go/rt"
)

func (h *Host) read(ctx context.Context, order *rt.Wire, respond func([]byte) *rt.Wire) (*rt.Wire, error) {
	path := order.TextField("путь")
	return h.at(ctx, path, func(j *fileJob) (*rt.Wire, error) {
		file, err := j.open(os.O_RDONLY)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		defer j.closeOnCancel(file)()
		bypassed, err := bypassedBy(file, h.world.Denied)
		if err != nil {
			return nil, err
		} else if bypassed != "" {
			return nil, fault("DENIED", "reading %s is forbidden by --no-%s", path, bypassed)
		}
		data, err := readFile(file)
		return respond(data), err
	})
}

// readFile takes the memory for a file of known size just once.
func readFile(file *os.File) ([]byte, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() || info.Size() == 0 {
		return readAll(file)
	} else if info.Size() > largest {
		return nil, errTooLarge
	}
	content := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if _, err = content.ReadFrom(io.LimitReader(file, largest+1)); content.Len() > largest {
		return nil, errTooLarge
	}
	return content.Bytes(), err
}

func (h *Host) readText(ctx context.Context, order *rt.Wire) (*rt.Wire, error) {
	return h.read(ctx, order, textRead)
}

func (h *Host) readOctets(ctx context.Context, order *rt.Wire) (*rt.Wire, error) {
	return h.read(ctx, order, octetsRead)
}

func (h *Host) list(ctx context.Context, order *rt.Wire) (*rt.Wire, error) {
	return h.at(ctx, order.TextField("путь"), func(j *fileJob) (*rt.Wire, error) {
		// To open a pipe would be to wait for it.
		if info, err := h.files.Stat(j.path); err == nil && !info.IsDir() {
			return nil, errors.New("not a directory")
		}
		folder, err := h.files.OpenFile(j.path, os.O_RDONLY, 0)
		if err != nil {
			return nil, err
		}
		defer folder.Close()
		names, err := folder.Readdirnames(0)
		slices.Sort(names)
		return variant("Перечислено", field{"имена", texts(names)}), err
	})
}

func (h *Host) write(ctx context.Context, order *rt.Wire, data []byte, count int) (*rt.Wire, error) {
	return h.at(ctx, order.TextField("путь"), func(j *fileJob) (*rt.Wire, error) {
		return written(count), j.write(data)
	})
}

func (h *Host) writeText(ctx context.Context, order *rt.Wire) (*rt.Wire, error) {
	content := order.TextField("содержимое")
	return h.write(ctx, order, []byte(content), utf8.RuneCountInString(content))
}

func (h *Host) writeOctets(ctx context.Context, order *rt.Wire) (*rt.Wire, error) {
	data, err := octetsOf(order)
	if err != nil {
		return nil, err
	}
	return h.write(ctx, order, data, len(data))
}

func (h *Host) remove(ctx context.Context, order *rt.Wire) (*rt.Wire, error) {
	return h.at(ctx, order.TextField("путь"), func(j *fileJob) (*rt.Wire, error) {
		return variant("Убрано"), h.files.Remove(j.path)
	})
}

func (h *Host) makeTemporary(ctx context.Context, order *rt.Wire) (*rt.Wire, error) {
	prefix := order.TextField("образец")
	if prefix == "" {
		return nil, fault("PATH", "the prefix is empty")
	}
	for {
		path := prefix + rand.Text()[:6]
		response, err := h.at(ctx, path, func(j *fileJob) (*rt.Wire, error) {
			return variant("Заведено", field{"путь", text(path)}), h.files.Mkdir(j.path, 0o700)
		})
		if !errors.Is(err, fs.ErrExist) {
			return response, err
		}
	}
}
