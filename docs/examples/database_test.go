//go:build integration && unix

package examples_test

import (
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

// startPostgres runs a server for one test, on a socket in a private folder, and sets DATABASE_URL.
func startPostgres(t *testing.T) {
	t.Helper()
	// A socket's path must be short, and t.TempDir is closed to other users.
	home, err := os.MkdirTemp("", "pg")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(home) })
	run := postgresRunner(t, home)
	run("initdb", "--pgdata=data", "--username=test", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")
	run("pg_ctl", "start", "--pgdata=data", "--log=log", "--options=-c listen_addresses= -c fsync=off -k "+home)
	t.Cleanup(func() { run("pg_ctl", "stop", "--pgdata=data", "--mode=immediate") })
	t.Setenv("DATABASE_URL", "postgresql://test@/postgres?host="+home)
}

// postgresRunner runs PostgreSQL's programs in home. They do not run as root, so root hands home to the user nobody.
func postgresRunner(t *testing.T, home string) func(program string, args ...string) {
	t.Helper()
	const nobody = 65534
	attributes := &syscall.SysProcAttr{}
	if os.Geteuid() == 0 {
		attributes.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
		if err := os.Chown(home, nobody, nobody); err != nil {
			t.Fatal(err)
		}
	}
	return func(program string, args ...string) {
		command := exec.Command(program, args...)
		command.Dir, command.SysProcAttr = home, attributes
		output(t, command)
	}
}

func query(t *testing.T, sql string) string {
	t.Helper()
	return strings.TrimSpace(output(t, exec.Command("psql", "--no-psqlrc", "--tuples-only", "--no-align", "--command", sql, os.Getenv("DATABASE_URL"))))
}
