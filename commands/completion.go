package commands

import (
	"io"

	"github.com/urfave/cli/v2"
)

// bashCompletion asks dogear for commands and flags, and leaves other words to file completion.
const bashCompletion = `_dogear() {
  local word=${COMP_WORDS[COMP_CWORD]} offered=
  if [[ $COMP_CWORD == 1 ]]; then
    offered=$(SHELL=bash dogear ` + completionFlag + `)
  elif [[ $word == -* ]]; then
    offered=$(SHELL=bash dogear "${COMP_WORDS[1]}" - ` + completionFlag + `)
  fi
  COMPREPLY=($(compgen -W "$offered" -- "$word"))
}
complete -o default -F _dogear dogear
`

func completionCommand() *cli.Command {
	return &cli.Command{
		Name:        "completion",
		Usage:       "print a completion script for bash, zsh or fish",
		ArgsUsage:   "SHELL",
		Description: "Example:\n   source <(dogear completion bash)",
		Action:      runCompletion,
	}
}

func runCompletion(c *cli.Context) (err error) {
	if err := needArgs(c, 1, 1); err != nil {
		return err
	}
	var script string
	switch shell := c.Args().First(); shell {
	case "bash":
		script = bashCompletion
	case "zsh":
		script = "autoload -U +X bashcompinit && bashcompinit\n" + bashCompletion
	case "fish":
		if script, err = c.App.ToFishCompletion(); err != nil {
			return err
		}
	default:
		return usagef("no completion for %q; choose bash, zsh or fish", shell)
	}
	_, err = io.WriteString(c.App.Writer, script)
	return err
}
