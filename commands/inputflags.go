package commands

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"dogear/ingest"
)

// inputFlags are the flags of every command that reads chat logs.
func inputFlags() []cli.Flag {
	const category = "Input:"
	return []cli.Flag{
		&cli.StringSliceFlag{Name: "field", Category: category,
			Usage: "name a field that is not detected, as `ROLE=PATH`; the roles are " + strings.Join(ingest.FieldRoles(), ", ")},
		&cli.StringFlag{Name: "group-by", Category: category,
			Usage: "join the tickets that share these `FIELDS`, such as customer_id or brand,customer_id, into one history"},
		&cli.StringSliceFlag{Name: "where", Category: category,
			Usage: "read only records whose field is as `FIELD=VALUE` says; may be repeated"},
		&cli.StringFlag{Name: "source", Category: category, DefaultText: "detected",
			Usage: "the `NAME` of the product that wrote the files: " + strings.Join(ingest.Sources(), ", ")},
		&cli.StringFlag{Name: "encoding", Category: category, DefaultText: "utf-8",
			Usage: "the `ENCODING` of text files that have no byte-order mark"},
		&cli.StringFlag{Name: "time-format", Category: category, DefaultText: "detected",
			Usage: "the `FORMAT` of times: day-first, month-first, or a pattern such as '%d/%m/%Y %H:%M'"},
		&cli.StringFlag{Name: "timezone", Category: category, DefaultText: "UTC",
			Usage: "the `ZONE` of times that name none, such as Europe/Berlin or +02:00"},
		&cli.StringSliceFlag{Name: "include", Category: category,
			Usage: "keep `KINDS` that are left out by default: private (internal notes), system (prompts), or private,system"},
	}
}

// inputOptions reads inputFlags. Its errors are mistakes of usage.
func inputOptions(c *cli.Context) (ingest.Options, error) {
	o := ingest.Options{
		GroupBy:    c.String("group-by"),
		Encoding:   c.String("encoding"),
		TimeFormat: c.String("time-format"),
		Timezone:   c.String("timezone"),
		Source:     c.String("source"),
		Where:      slices.DeleteFunc(c.StringSlice("where"), func(s string) bool { return s == "" }),
		Stdin:      c.App.Reader,
	}
	var err error
	if o.Fields, err = fieldPaths(c.StringSlice("field")); err != nil {
		return o, err
	}
	for _, kind := range listed(c.StringSlice("include")) {
		switch kind {
		case "private":
			o.Private = true
		case "system":
			o.System = true
		default:
			return o, usagef("--include takes private, system or private,system, not %q", kind)
		}
	}
	if err := o.Validate(); err != nil {
		return o, usageError{err}
	}
	return o, nil
}

// listed gives the items of a flag that may be repeated and may list several with commas.
func listed(values []string) (items []string) {
	for item := range strings.SplitSeq(strings.Join(values, ","), ",") {
		if item = strings.TrimSpace(item); item != "" && !slices.Contains(items, item) {
			items = append(items, item)
		}
	}
	return items
}

func fieldPaths(flags []string) (map[string]string, error) {
	if len(flags) == 0 {
		return nil, nil
	}
	paths := make(map[string]string)
	for _, flag := range flags {
		if flag == "" {
			continue // sets no field, so that an update can drop those that its archive remembers
		}
		role, path, ok := strings.Cut(flag, "=")
		if !ok {
			return nil, usagef("--field takes ROLE=PATH, as in --field text=message.body, not %q", flag)
		}
		if earlier, given := paths[role]; given && earlier != path {
			return nil, usagef("--field %s is given twice", role)
		}
		paths[role] = path
	}
	return paths, nil
}
