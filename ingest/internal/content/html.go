package content

import (
	"bytes"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// FromHTML gives what a browser would show: blocks on lines of their own, runs of white space as one.
func FromHTML(markup string) string {
	var page htmlPage
	tokens := html.NewTokenizer(strings.NewReader(markup))
	for {
		switch kind := tokens.Next(); kind {
		case html.ErrorToken:
			// A tag that never closes, as in "a <b", is text.
			page.write(tokens.Raw())
			return string(bytes.TrimSpace(page.text))
		case html.TextToken:
			page.write(tokens.Text())
		case html.StartTagToken, html.SelfClosingTagToken:
			page.open(tokens.Token())
		case html.EndTagToken:
			tag, _ := tokens.TagName()
			page.close(atom.Lookup(tag))
		}
	}
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\r' || c == '\t' }

type htmlPage struct {
	text           []byte
	unseen, inCode bool
	// link is the address of the open link, whose text begins at linkStart.
	link      string
	linkStart int
}

func (h *htmlPage) write(text []byte) {
	if h.unseen {
		return
	}
	for _, c := range bytes.ReplaceAll(text, []byte("\u00a0"), []byte(" ")) {
		switch {
		case h.inCode || !isSpace(c):
			h.text = append(h.text, c)
		case len(h.text) > 0 && !isSpace(h.text[len(h.text)-1]):
			h.text = append(h.text, ' ')
		}
	}
}

func (h *htmlPage) open(tag html.Token) {
	h.boundary(tag.DataAtom)
	switch tag.DataAtom {
	case atom.Br:
		h.text = append(bytes.TrimRight(h.text, " "), '\n')
	case atom.Script, atom.Style, atom.Title:
		h.unseen = true
	case atom.Pre:
		h.inCode = true
	case atom.Img:
		h.write([]byte("[image]"))
	case atom.A:
		h.link, h.linkStart = "", len(h.text)
		for _, attribute := range tag.Attr {
			if attribute.Key == "href" && strings.HasPrefix(attribute.Val, "http") {
				h.link = attribute.Val
			}
		}
	case 0:
		// "<ann@example.org>" is an address that was not escaped.
		if strings.Contains(tag.Data, "@") {
			h.write([]byte("<" + tag.Data + ">"))
		}
	}
}

func (h *htmlPage) close(tag atom.Atom) {
	switch tag {
	case atom.Script, atom.Style, atom.Title:
		h.unseen = false
	case atom.Pre:
		h.inCode = false
	case atom.A:
		if shown := h.text[min(h.linkStart, len(h.text)):]; h.link != "" && !bytes.Contains(shown, []byte(strings.TrimSuffix(h.link, "/"))) {
			h.write([]byte(" (" + h.link + ")"))
		}
		h.link = ""
	}
	h.boundary(tag)
}

// boundary separates blocks and table cells.
func (h *htmlPage) boundary(tag atom.Atom) {
	switch tag {
	case atom.Td, atom.Th:
		h.write([]byte(" "))
	case atom.P, atom.Div, atom.Li, atom.Ul, atom.Ol, atom.Tr, atom.Table, atom.Blockquote, atom.Pre, atom.Hr,
		atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Dt, atom.Dd, atom.Section, atom.Article:
		if h.text = bytes.TrimRight(h.text, " "); !bytes.HasSuffix(h.text, []byte("\n")) {
			h.text = append(h.text, '\n')
		}
	}
}
