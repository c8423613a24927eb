//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"

	"flang/bench/shape"
)

// scale compares each shape at its full size with a tenth of that. Growth in proportion gives
// ratios near 10, or less where starting up counts; a quadratic pass gives ratios towards 100.
func (b bench) scale(scratch string) error {
	commands := [][]string{
		{"check"},
		{"run", "--function", "Main", "--args", shape.Arguments},
		{"emit", "--target", "go", "--no-format", "--out", filepath.Join(scratch, "scale")},
	}
	fmt.Printf("%-20s %7s", "shape", "size")
	for _, command := range commands {
		fmt.Printf(" | %5s s  ratio   MiB  ratio", command[0])
	}
	fmt.Println()
	worst, worstCase := 0.0, ""
	for _, s := range shape.All() {
		fmt.Printf("%-20s %7d", s.Name, s.Size)
		for _, command := range commands {
			small, err := b.atSize(scratch, s, s.Size/10, command)
			if err != nil {
				return err
			}
			full, err := b.atSize(scratch, s, s.Size, command)
			if err != nil {
				return err
			}
			if ratio := full.seconds / small.seconds; ratio > worst {
				worst, worstCase = ratio, command[0]+" of "+s.Name
			}
			fmt.Printf(" | %7.2f %6.1f %5.0f %6.1f",
				full.seconds, full.seconds/small.seconds, full.megabytes, full.megabytes/small.megabytes)
		}
		fmt.Println()
	}
	fmt.Printf("ten times the input takes at most %.1f times as long (%s)\n\n", worst, worstCase)
	return nil
}

func (b bench) atSize(scratch string, s shape.Shape, size int, command []string) (measurement, error) {
	path := filepath.Join(scratch, s.Name+".flang")
	if err := os.WriteFile(path, []byte(s.Write(size)), 0o644); err != nil {
		return measurement{}, err
	}
	code := 0
	if s.Value == nil {
		code = 1
	}
	return measureExit(code, "", b.Flang, append(command, path)...)
}
