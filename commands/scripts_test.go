package commands_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"dogear/commands"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"dogear": func() { os.Exit(commands.Run(os.Args, os.Stdin, os.Stdout, os.Stderr)) }})
}

// TestScripts runs testdata/scripts. In a script, $TESTDATA is the testdata folder,
// "exit N COMMAND..." runs a command that must end with code N, and "cptree FROM TO" copies a folder.
func TestScripts(t *testing.T) {
	testdata, err := filepath.Abs("../testdata")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join(testdata, "scripts"),
		RequireExplicitExec: true,
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"exit": expectExit, "cptree": copyTree},
		Setup: func(env *testscript.Env) error {
			env.Setenv("TESTDATA", testdata)
			// The race detector otherwise sleeps for a second as each process ends.
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
	})
}

func copyTree(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.CopyFS(ts.MkAbs(args[1]), os.DirFS(args[0])))
}

func expectExit(ts *testscript.TestScript, _ bool, args []string) {
	want, err := strconv.Atoi(args[0])
	ts.Check(err)
	got := 0
	err = ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if got != want {
		ts.Fatalf("exit code %d, want %d", got, want)
	}
}
