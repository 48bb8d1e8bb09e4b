// Command dogear cuts chat logs into pages, bookmarks each page with a few keywords, and recalls
// pages word for word.
package main

import (
	"os"

	"dogear/commands"
)

func main() {
	os.Exit(commands.Run(os.Args, os.Stdin, os.Stdout, os.Stderr))
}
