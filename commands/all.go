package commands

import "github.com/urfave/cli/v2"

// allCommands lists the commands in the order that help shows them.
func allCommands() []*cli.Command {
	return []*cli.Command{
		indexCommand(),
		bookmarksCommand(),
		recallCommand(),
		searchCommand(),
		exportCommand(),
		contextCommand(),
		askCommand(),
		mcpCommand(),
		serveCommand(),
		compareCommand(),
		synthCommand(),
		learnCommand(),
		infoCommand(),
		verifyCommand(),
		forgetCommand(),
		mergeCommand(),
		completionCommand(),
	}
}
