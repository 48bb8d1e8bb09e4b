package commands

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

const completionFlag = "--generate-bash-completion"

// flagsFirst moves a command's flags ahead of its arguments, because urfave/cli/v2 stops
// reading flags at the first argument.
func flagsFirst(app *cli.App, args []string) ([]string, error) {
	if len(args) < 3 || app.Command(args[1]) == nil || args[len(args)-1] == completionFlag {
		return args, nil
	}
	command := app.Command(args[1])
	flags, rest := slices.Clone(args[:2]), []string{"--"}
	for i := 2; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--":
			return slices.Concat(flags, rest, args[i+1:]), nil
		case arg == "--help" || arg == "-h":
			return []string{args[0], args[1], arg}, nil
		case arg == "-" || !strings.HasPrefix(arg, "-"):
			rest = append(rest, arg)
		case !takesValue(command, strings.TrimLeft(arg, "-")):
			flags = append(flags, arg)
		case i+1 == len(args):
			return nil, usagef("%s needs a value", arg)
		default:
			flags = append(flags, arg, args[i+1])
			i++
		}
	}
	return slices.Concat(flags, rest), nil
}

func takesValue(command *cli.Command, name string) bool {
	return slices.ContainsFunc(command.Flags, func(flag cli.Flag) bool {
		described, ok := flag.(cli.DocGenerationFlag)
		return ok && described.TakesValue() && slices.Contains(flag.Names(), name)
	})
}

// unlimited, as the upper bound of needArgs, allows any number.
const unlimited = -1

// needArgs refuses a call with fewer than least arguments or more than most.
func needArgs(c *cli.Context, least, most int) error {
	if n := c.NArg(); n < least || most != unlimited && n > most {
		return usagef("usage: dogear %s %s", c.Command.Name, c.Command.ArgsUsage)
	}
	return nil
}
