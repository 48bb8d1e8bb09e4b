package commands

import "github.com/urfave/cli/v2"

// allCommands lists the commands by their job. Help shows the jobs in alphabetical order.
func allCommands() (all []*cli.Command) {
	for _, job := range []struct {
		name     string
		commands []*cli.Command
	}{
		{"Build an archive", []*cli.Command{indexCommand(), mergeCommand()}},
		{"Find and read pages", []*cli.Command{bookmarksCommand(), recallCommand(), searchCommand(), exportCommand()}},
		{"Give a model a memory", []*cli.Command{contextCommand(), askCommand(), mcpCommand(), serveCommand()}},
		{"Look after an archive", []*cli.Command{infoCommand(), verifyCommand(), forgetCommand()}},
		{"Measure and improve bookmarks", []*cli.Command{compareCommand(), synthCommand(), learnCommand()}},
		{"Set up your shell", []*cli.Command{completionCommand()}},
	} {
		for _, command := range job.commands {
			command.Category = job.name
			all = append(all, command)
		}
	}
	return all
}
