package host

import "flang/runtime/go/rt"

// Flags say what orders may reach. The tags are for a command line that is read with kong.
type Flags struct {
	Timeout  int64  `default:"30000" placeholder:"MS" help:"Time for a file order, a child's silence, a request or a dial; 0 is no limit (default: ${default})."`
	Seed     *int64 `placeholder:"N" help:"Repeat the random numbers of this seed."`
	InDir    bool   `help:"Refuse paths outside the program's folder."`
	NoRead   bool   `help:"Refuse to read files and folders."`
	NoWrite  bool   `help:"Refuse to write or remove files and folders."`
	NoNet    bool   `help:"Refuse the network."`
	NoSpawn  bool   `help:"Refuse to start processes."`
	NoClock  bool   `help:"Refuse to tell the time."`
	NoRandom bool   `help:"Refuse random numbers and octets."`
	NoEnv    bool   `help:"Refuse to read environment variables, and hide them from children."`
	NoArgs   bool   `help:"Refuse to read the arguments."`
	NoScreen bool   `help:"Refuse the screen."`
}

// World has no streams yet.
func (f Flags) World(folder string, arguments []string) (World, error) {
	timeout, err := milliseconds(f.Timeout)
	if err != nil {
		return World{}, &rt.Failure{Code: "FLANG_CLI", Message: err.Error()}
	}
	return World{
		Folder: folder, Confined: f.InDir, Seed: f.Seed, Timeout: timeout, Arguments: arguments,
		Denied: map[Permission]bool{
			Read: f.NoRead, Write: f.NoWrite, Net: f.NoNet, Spawn: f.NoSpawn, Clock: f.NoClock,
			Random: f.NoRandom, Env: f.NoEnv, Args: f.NoArgs, Screen: f.NoScreen,
		},
	}, nil
}
